tarn: 1
seed: 1
world: {cell: 8, size: [65, 49], origin: [-64, -32]}
nodes:
  height: {use: perlin, wavelength: 400, amplitude: 150, octaves: 4}
  mask: {use: select, in: height, range: [0, 1000], fade: 60}
  plant: {use: plant, kind: bush, texture_size: 64}
  instances: {use: scatter, in: height, spacing: 40}
view:
  - {use: terrain, distance: 300}
  - {use: foliage-wind, distance: 60, grass_distance: 10, plants: [{plant: plant}], in: instances, cover: height, variety: 0.75, preview: 1, culling: false, wind: 0.75, wind_from: 202.5, sway: 0.75, swirl: 0.75, jitter: 0.75, wavelength: 22.5, period: 2.625, gust_size: 13.5, gust_speed: 5.25, grass: 0.25, grass_height: 0.3, grass_colour: '#a08060'}
