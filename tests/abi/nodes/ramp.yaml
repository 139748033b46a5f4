tarn: 1
seed: 1
world: {cell: 8, size: [65, 49], origin: [-64, -32]}
nodes:
  height: {use: perlin, wavelength: 400, amplitude: 150, octaves: 4}
  plain: {use: ramp, in: height, seed: 1}
  changed: {use: ramp, in: height, range: [-160, 240], stops: [{at: -50, colour: '#204080'}, {at: 70, colour: '#f0e060'}], contours: 120, contour_width: 0.75, contour_colour: '#a08060', seed: 1}
  preset-grey: {use: ramp, in: height, preset: grey, seed: 1}
export:
  - {use: heightmap, in: plain.colour, path: plain.colour.r32}
  - {use: heightmap, in: changed.colour, path: changed.colour.r32}
  - {use: heightmap, in: preset-grey.colour, path: preset-grey.colour.r32}
