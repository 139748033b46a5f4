# Mountains for Unreal Engine: the largest landscape that Epic recommends, 8 km square, with five
# weight maps. out/unreal/landscape/import.txt has the numbers to type; docs/unreal.md has the steps.
# For a quick draft of the same land: --set world.cell=8 --set world.size=[1009,1009]
tarn: 1
seed: 7
world:
  cell: 1
  size: [8129, 8129]

nodes:
  uplift:  { use: perlin, wavelength: 7000, amplitude: 1900, octaves: 3, gain: 0.4, fractal: ridged }
  valleys: { use: rivers, in: uplift }
  land:    { use: erosion, in: valleys, feature_size: 400, strength: 0.7 }
  ground:
    use: splat
    in: land
    flow: land.flow
    layers:
      - { name: grass,  colour: "#66803f" }
      - { name: scree,  colour: "#8f8573", slope: [30, 90, 8] }
      - { name: rock,   colour: "#6b655f", slope: [40, 90, 8] }
      - { name: gravel, colour: "#a9a08c", flow: [0.6, 1, 0.2] }
      - { name: snow,   colour: "#eef1f5", height: [1400, 9000, 200], slope: [0, 40, 12] }

export:
  - { use: unreal, in: land, layers: ground, path: landscape }
