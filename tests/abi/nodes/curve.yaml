tarn: 1
seed: 1
world: {cell: 8, size: [65, 49], origin: [-64, -32]}
nodes:
  height: {use: perlin, wavelength: 400, amplitude: 150, octaves: 4}
  mask: {use: select, in: height, range: [0, 1000], fade: 60}
  plain: {use: curve, in: height, seed: 1}
  changed: {use: curve, in: height, from: [-160, 240], to: [-160, 240], clamp: true, power: 0.75, smooth: false, mask: mask, seed: 1}
  easing-smooth: {use: curve, in: height, easing: smooth, seed: 1}
  easing-smoother: {use: curve, in: height, easing: smoother, seed: 1}
  easing-in: {use: curve, in: height, easing: in, seed: 1}
  easing-out: {use: curve, in: height, easing: out, seed: 1}
export:
  - {use: heightmap, in: plain.value, path: plain.value.r32}
  - {use: heightmap, in: changed.value, path: changed.value.r32}
  - {use: heightmap, in: easing-smooth.value, path: easing-smooth.value.r32}
  - {use: heightmap, in: easing-smoother.value, path: easing-smoother.value.r32}
  - {use: heightmap, in: easing-in.value, path: easing-in.value.r32}
  - {use: heightmap, in: easing-out.value, path: easing-out.value.r32}
