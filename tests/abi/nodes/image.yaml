tarn: 1
seed: 1
world: {cell: 8, size: [65, 49], origin: [-64, -32]}
nodes:
  height: {use: perlin, wavelength: 400, amplitude: 150, octaves: 4}
  mask: {use: select, in: height, range: [0, 1000], fade: 60}
  colour: {use: ramp, in: height}
  plain: {use: image, path: grid.png, seed: 1}
  changed: {use: image, path: grid.png, range: [-160, 240], smooth: true, cell: 120, position: [-160, 240], seed: 1}
  as-mask: {use: image, path: grid.png, as: mask, seed: 1}
  as-colour: {use: image, path: grid.png, as: colour, seed: 1}
  encoding-terrain-rgb: {use: image, path: grid.png, encoding: terrain-rgb, seed: 1}
  encoding-terrarium: {use: image, path: grid.png, encoding: terrarium, seed: 1}
  channel-green: {use: image, path: grid.png, channel: green, seed: 1}
  channel-blue: {use: image, path: grid.png, channel: blue, seed: 1}
  channel-alpha: {use: image, path: grid.png, channel: alpha, seed: 1}
  byte_order-big: {use: image, path: grid.png, byte_order: big, seed: 1}
  row_order-south-first: {use: image, path: grid.png, row_order: south-first, seed: 1}
export:
  - {use: heightmap, in: plain.value, path: plain.value.r32}
  - {use: heightmap, in: changed.value, path: changed.value.r32}
  - {use: heightmap, in: as-mask.value, path: as-mask.value.r32}
  - {use: heightmap, in: as-colour.value, path: as-colour.value.r32}
  - {use: heightmap, in: encoding-terrain-rgb.value, path: encoding-terrain-rgb.value.r32}
  - {use: heightmap, in: encoding-terrarium.value, path: encoding-terrarium.value.r32}
  - {use: heightmap, in: channel-green.value, path: channel-green.value.r32}
  - {use: heightmap, in: channel-blue.value, path: channel-blue.value.r32}
  - {use: heightmap, in: channel-alpha.value, path: channel-alpha.value.r32}
  - {use: heightmap, in: byte_order-big.value, path: byte_order-big.value.r32}
  - {use: heightmap, in: row_order-south-first.value, path: row_order-south-first.value.r32}
