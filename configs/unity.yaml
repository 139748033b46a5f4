# Hill country for Unity: 2 x 2 terrains of 1025 samples, 4 km square in all, with a splat map each.
# out/unity/terrain/import.txt has the numbers to type; docs/unity.md has the steps.
tarn: 1
seed: 12
world:
  cell: 2
  size: [2049, 2049]

nodes:
  uplift:  { use: perlin, wavelength: 3500, amplitude: 450, octaves: 3, gain: 0.4 }
  valleys: { use: rivers, in: uplift }
  land:    { use: erosion, in: valleys, feature_size: 300, strength: 0.6 }
  ground:
    use: splat
    in: land
    flow: land.flow
    layers:
      - { name: grass, colour: "#6d8745" }
      - { name: heath, colour: "#75704a", height: [80, 9000, 120] }
      - { name: earth, colour: "#7d6a4f", flow: [0.55, 1, 0.2] }
      - { name: rock,  colour: "#7d756d", slope: [33, 90, 8] }

export:
  - { use: unity, in: land, layers: ground, tile: 1025, path: terrain }
