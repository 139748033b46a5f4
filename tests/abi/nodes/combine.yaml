tarn: 1
seed: 1
world: {cell: 8, size: [65, 49], origin: [-64, -32]}
nodes:
  height: {use: perlin, wavelength: 400, amplitude: 150, octaves: 4}
  mask: {use: select, in: height, range: [0, 1000], fade: 60}
  plain: {use: combine, in: height, with: mask, seed: 1}
  changed: {use: combine, in: height, with: mask, smoothness: 37.5, strength: 0.75, mask: mask, seed: 1}
  with-varies: {use: combine, in: height, with: mask, seed: 1}
  operation-subtract: {use: combine, in: height, with: mask, operation: subtract, seed: 1}
  operation-multiply: {use: combine, in: height, with: mask, operation: multiply, seed: 1}
  operation-min: {use: combine, in: height, with: mask, operation: min, seed: 1}
  operation-max: {use: combine, in: height, with: mask, operation: max, seed: 1}
  operation-smooth-min: {use: combine, in: height, with: mask, operation: smooth-min, seed: 1}
  operation-smooth-max: {use: combine, in: height, with: mask, operation: smooth-max, seed: 1}
  operation-blend: {use: combine, in: height, with: mask, operation: blend, seed: 1}
  strength-varies: {use: combine, in: height, with: mask, strength: mask, seed: 1}
export:
  - {use: heightmap, in: plain.value, path: plain.value.r32}
  - {use: heightmap, in: changed.value, path: changed.value.r32}
  - {use: heightmap, in: with-varies.value, path: with-varies.value.r32}
  - {use: heightmap, in: operation-subtract.value, path: operation-subtract.value.r32}
  - {use: heightmap, in: operation-multiply.value, path: operation-multiply.value.r32}
  - {use: heightmap, in: operation-min.value, path: operation-min.value.r32}
  - {use: heightmap, in: operation-max.value, path: operation-max.value.r32}
  - {use: heightmap, in: operation-smooth-min.value, path: operation-smooth-min.value.r32}
  - {use: heightmap, in: operation-smooth-max.value, path: operation-smooth-max.value.r32}
  - {use: heightmap, in: operation-blend.value, path: operation-blend.value.r32}
  - {use: heightmap, in: strength-varies.value, path: strength-varies.value.r32}
