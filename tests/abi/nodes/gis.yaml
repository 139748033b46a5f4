tarn: 1
seed: 1
world: {cell: 8, size: [65, 49], origin: [-64, -32]}
nodes:
  height: {use: perlin, wavelength: 400, amplitude: 150, octaves: 4}
export:
  - {use: gis, in: height, path: plain/height.tif}
  - {use: gis, in: height, range: [-160, 240], path: changed/height.tif}
  - {use: gis, in: height, path: asc/file.asc}
  - {use: gis, in: height, path: bt/file.bt}
  - {use: gis, in: height, path: hfz/file.hfz}
  - {use: gis, in: height, path: ter/file.ter}
  - {use: gis, in: height, tile: 33, path: 'tiled/{x}_{y}_height.tif'}
