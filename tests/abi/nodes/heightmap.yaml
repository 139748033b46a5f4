tarn: 1
seed: 1
world: {cell: 8, size: [65, 49], origin: [-64, -32]}
nodes:
  height: {use: perlin, wavelength: 400, amplitude: 150, octaves: 4}
export:
  - {use: heightmap, in: height, path: plain/height.png}
  - {use: heightmap, in: height, range: [-160, 240], path: changed/height.png}
  - {use: heightmap, in: height, path: r16/file.r16}
  - {use: heightmap, in: height, path: raw/file.raw}
  - {use: heightmap, in: height, path: r32/file.r32}
  - {use: heightmap, in: height, path: exr/file.exr}
  - {use: heightmap, in: height, tile: 33, path: 'tiled/{x}_{y}_height.png'}
  - {use: heightmap, in: height, byte_order: big, path: byte_order-big/height.png}
  - {use: heightmap, in: height, row_order: south-first, path: row_order-south-first/height.png}
