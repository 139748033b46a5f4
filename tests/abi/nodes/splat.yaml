tarn: 1
seed: 1
world: {cell: 8, size: [65, 49], origin: [-64, -32]}
nodes:
  height: {use: perlin, wavelength: 400, amplitude: 150, octaves: 4}
  plain: {use: splat, in: height, seed: 1}
  changed: {use: splat, in: height, flow: height, moisture: height, layers: [{name: grass}, {name: rock, colour: '#706050', slope: [15, 90], curvature: [0, 1], noise: [0.2, 1]}, {name: snow, colour: '#f0f0f0', height: [20, 900], flow: [0.5, 1], moisture: [0.5, 1]}], seed: 1}
export:
  - {use: heightmap, in: plain.weights, path: plain.weights.r32}
  - {use: heightmap, in: plain.colour, path: plain.colour.r32}
  - {use: heightmap, in: changed.weights, path: changed.weights.r32}
  - {use: heightmap, in: changed.colour, path: changed.colour.r32}
