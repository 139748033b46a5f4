# A river canyon, 8 km square: broad terraces of red rock under weathered fBm. Any seed gives another.
# For a quick draft of the same land: --set world.cell=16 --set world.size=[513,513]
tarn: 1
seed: 7
world:
  cell: 4
  size: [2049, 2049]

nodes:
  # A straight trough, as a mask that is 0 along its middle. Two noises bend it into meanders.
  line:    { use: shape, position: [4096, 4096], radius: 3800, rotation: 62, stretch: 100,
             easing: linear, inside: 0, outside: 1 }
  east:    { use: perlin, wavelength: 1700, amplitude: 1000, octaves: 3, gain: 0.35 }
  south:   { use: perlin, wavelength: 1700, amplitude: 1000, octaves: 3, gain: 0.35 }
  winding: { use: warp, in: line, east: east, south: south }

  # The outer canyon: a profile in metres, in which erosion on a large scale cuts side canyons.
  # All above 760 m is planed off, to leave a rim.
  trough:  { use: curve, in: winding, points: [[0, 180], [0.1, 380], [0.45, 800], [1, 1200]] }
  cut:     { use: erosion, in: trough, feature_size: 1600, strength: 1.8, deposition: 0.1, detail: 0.35 }
  capped:  { use: curve, in: cut, points: [[0, 110], [300, 300], [760, 760]], clamp: true, smooth: false }

  # The inner gorge follows the same course, and takes the river below 0.
  vee:     { use: curve, in: winding, points: [[0, 10], [0.1, 330], [0.3, 1300]], smooth: false }
  notched: { use: gullies, in: vee, feature_size: 420, strength: 1.1 }
  bed:     { use: curve, in: winding, points: [[0, -30], [0.012, -10], [0.05, 400]], smooth: false }
  gorge:   { use: combine, in: notched, with: 20, operation: max }
  inner:   { use: combine, in: gorge, with: bed, operation: min }
  both:    { use: combine, in: capped, with: inner, operation: min }

  # Hard beds stand as cliffs, with benches between. `strength` below 1 leaves the benches some slope.
  strata:  { use: terrace, in: both, step: 150, ramp: 0.3, uneven: 0.4, octaves: 2, strength: 0.6 }

  # Weathered fBm roughens the flats, and leaves its own steeper parts smooth.
  grit:    { use: perlin, wavelength: 600, amplitude: 30, octaves: 8, gain: 0.55, fractal: weathered }
  land:    { use: combine, in: strata, with: grit }

  # Later layers cover earlier ones. Bands of height colour the beds.
  cover:
    use: splat
    in: land
    flow: cut.flow
    layers:
      dust:      { colour: "#b5825a" }
      bench:     { colour: "#9c7a58", height: [-100, 260, 120] }
      rim:       { colour: "#b89c72", height: [730, 2000, 60] }
      scrub:     { colour: "#97855c", slope: [0, 10], noise: [0, 0.05, 0.8], wavelength: 200, ragged: 0 }
      wash:      { colour: "#bd9d76", flow: [0.8, 1, 0.3], slope: [0, 20] }
      redwall:   { colour: "#9e5a3c", slope: [45, 90, 18] }
      limestone: { colour: "#cdb08a", slope: [40, 90, 15], height: [600, 2000, 40] }
      schist:    { colour: "#62483f", slope: [40, 90, 15], height: [-100, 120, 60] }
      bank:      { colour: "#66733f", height: [-100, 6, 10] }

  # The preview paints a river wherever the ground is below 0.
  river:   { use: select, in: land, range: [-1000, -1], fade: 1 }
  water:   { use: ramp, in: land, stops: [{ at: -25, colour: "#2c5c5c" }, { at: 0, colour: "#5c8874" }] }
  painted: { use: combine, in: cover.colour, with: water, operation: blend, mask: river }
  flooded: { use: combine, in: land, with: 0, operation: max }
  preview: { use: light, in: flooded, colour: painted, elevation: 42 }

  surface: { use: tin, in: land, error: 3 }

export:
  - { use: heightmap, in: land, path: height.png }
  - { use: texture, in: preview, path: preview.png }
  - { use: mesh, in: surface, path: terrain.glb }
