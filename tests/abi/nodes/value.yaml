tarn: 1
seed: 1
world: {cell: 8, size: [65, 49], origin: [-64, -32]}
nodes:
  height: {use: perlin, wavelength: 400, amplitude: 150, octaves: 4}
  mask: {use: select, in: height, range: [0, 1000], fade: 60}
  plain: {use: value, seed: 1}
  changed: {use: value, wavelength: 768.0, amplitude: 150.0, octaves: 9, lacunarity: 1.5, gain: 0.375, weathering: 0.75, period: 120, seed: 1}
  amplitude-varies: {use: value, amplitude: mask, seed: 1}
  fractal-ridged: {use: value, fractal: ridged, seed: 1}
  fractal-billow: {use: value, fractal: billow, seed: 1}
  fractal-weathered: {use: value, fractal: weathered, seed: 1}
export:
  - {use: heightmap, in: plain.height, path: plain.height.r32}
  - {use: heightmap, in: plain.dx, path: plain.dx.r32}
  - {use: heightmap, in: plain.dy, path: plain.dy.r32}
  - {use: heightmap, in: changed.height, path: changed.height.r32}
  - {use: heightmap, in: changed.dx, path: changed.dx.r32}
  - {use: heightmap, in: changed.dy, path: changed.dy.r32}
  - {use: heightmap, in: amplitude-varies.height, path: amplitude-varies.height.r32}
  - {use: heightmap, in: fractal-ridged.height, path: fractal-ridged.height.r32}
  - {use: heightmap, in: fractal-billow.height, path: fractal-billow.height.r32}
  - {use: heightmap, in: fractal-weathered.height, path: fractal-weathered.height.r32}
