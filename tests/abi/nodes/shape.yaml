tarn: 1
seed: 1
world: {cell: 8, size: [65, 49], origin: [-64, -32]}
nodes:
  height: {use: perlin, wavelength: 400, amplitude: 150, octaves: 4}
  plain: {use: shape, seed: 1}
  changed: {use: shape, position: [-160, 240], radius: 750.0, fade: 0.75, rotation: 120, stretch: 0.75, inside: 0.75, outside: 120, seed: 1}
  shape-linear: {use: shape, shape: linear, seed: 1}
  shape-square: {use: shape, shape: square, seed: 1}
  easing-linear: {use: shape, easing: linear, seed: 1}
  easing-smoother: {use: shape, easing: smoother, seed: 1}
  easing-in: {use: shape, easing: in, seed: 1}
  easing-out: {use: shape, easing: out, seed: 1}
export:
  - {use: heightmap, in: plain.value, path: plain.value.r32}
  - {use: heightmap, in: changed.value, path: changed.value.r32}
  - {use: heightmap, in: shape-linear.value, path: shape-linear.value.r32}
  - {use: heightmap, in: shape-square.value, path: shape-square.value.r32}
  - {use: heightmap, in: easing-linear.value, path: easing-linear.value.r32}
  - {use: heightmap, in: easing-smoother.value, path: easing-smoother.value.r32}
  - {use: heightmap, in: easing-in.value, path: easing-in.value.r32}
  - {use: heightmap, in: easing-out.value, path: easing-out.value.r32}
