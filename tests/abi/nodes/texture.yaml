tarn: 1
seed: 1
world: {cell: 8, size: [65, 49], origin: [-64, -32]}
nodes:
  height: {use: perlin, wavelength: 400, amplitude: 150, octaves: 4}
export:
  - {use: texture, in: height, path: plain/texture.png}
  - {use: texture, in: height, bits: 16, range: [-160, 240], path: changed/texture.png}
  - {use: texture, in: height, tile: 33, path: 'tiled/{x}_{y}_texture.png'}
