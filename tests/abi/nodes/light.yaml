tarn: 1
seed: 1
world: {cell: 8, size: [65, 49], origin: [-64, -32]}
nodes:
  height: {use: perlin, wavelength: 400, amplitude: 150, octaves: 4}
  colour: {use: ramp, in: height}
  plain: {use: light, in: height, seed: 1}
  changed: {use: light, in: height, colour: colour, azimuth: 236.25, elevation: 26.25, softness: 3.0, shadow_reach: 1500.0, occlusion_reach: 187.5, sun_colour: '#a08060', sky_colour: '#a08060', exposure: 0.9, seed: 1}
export:
  - {use: heightmap, in: plain.colour, path: plain.colour.r32}
  - {use: heightmap, in: plain.sun, path: plain.sun.r32}
  - {use: heightmap, in: plain.shadow, path: plain.shadow.r32}
  - {use: heightmap, in: plain.occlusion, path: plain.occlusion.r32}
  - {use: heightmap, in: changed.colour, path: changed.colour.r32}
  - {use: heightmap, in: changed.sun, path: changed.sun.r32}
  - {use: heightmap, in: changed.shadow, path: changed.shadow.r32}
  - {use: heightmap, in: changed.occlusion, path: changed.occlusion.r32}
