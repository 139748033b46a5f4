# A mountain range with foothills, river valleys and lakes, 16 km square. Any seed gives another.
# For a quick draft of the same land: --set world.cell=16 --set world.size=[1025,1025]
tarn: 1
seed: 42
world:
  cell: 4
  size: [4097, 4097]

nodes:
  # The large shapes: a winding belt of massifs across the north, on ground that tilts to the south.
  band:     { use: shape, position: [8192, 5000], radius: 8200, direction: 75, stretch: 4, falloff: 0.9 }
  bends:    { use: perlin, wavelength: 9000, amplitude: 3500, octaves: 2 }
  belt:     { use: warp, in: band, south: bends }
  swells:   { use: perlin, wavelength: 5500, amplitude: 1500, octaves: 2 }
  massifs:  { use: combine, in: swells, with: 1700 }
  range:    { use: combine, in: massifs, with: belt, operation: multiply }
  tilt:     { use: shape, outline: linear, position: [0, 4000], direction: 180, radius: 16000,
              easing: linear, inside: 900, outside: 400 }
  knolls:   { use: perlin, wavelength: 3000, amplitude: 220, octaves: 3 }
  lowland:  { use: combine, in: tilt, with: knolls }
  uplift:   { use: combine, in: lowland, with: range }

  # Rivers turn them into ridges and valleys.
  valleys:  { use: rivers, in: uplift, floors: 2 }

  # Gullies, crags, scree and fans.
  eroded:   { use: erosion, in: valleys, feature_size: 450, strength: 0.7 }
  land:     { use: lakes, in: eroded }

export:
  - { use: heightmap, in: land, path: height.png }
  - { use: heightmap, in: eroded.flow, path: flow.png }
