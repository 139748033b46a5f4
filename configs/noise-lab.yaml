# One field of 3D noise, morphing in time, in five modes side by side: grey, terrain, contours, warped
# and ridged. The GPU computes it for every pixel of every frame. In `tarn view`, drag the wavelength,
# octaves, lacunarity, gain and speed of `land`, or the strength of `warped`.
# To fill the window with one mode: --set 'view=[{use: map, in: warped}]'
tarn: 1
seed: 7
world:
  cell: 4
  size: [1025, 1025]

nodes:
  land:   { use: perlin, seed: 1, wavelength: 1400, amplitude: 300, octaves: 6, lacunarity: 2, gain: 0.5,
            speed: 80 }
  east:   { use: perlin, wavelength: 1100, amplitude: 1, octaves: 3, speed: 50 }
  south:  { use: perlin, wavelength: 1100, amplitude: 1, octaves: 3, speed: 50 }
  warped: { use: warp, in: land, east: east, south: south, strength: 700 }
  ridged: { use: perlin, seed: 1, wavelength: 1400, amplitude: 300, octaves: 6, lacunarity: 2, gain: 0.5,
            speed: 80, fractal: ridged }

export:
  - { use: heightmap, in: warped, path: height.png }

view:
  - { use: map, in: land,   style: grey,     range: [-130, 130], strip: [0, 0.2] }
  - { use: map, in: land,   style: terrain,  range: [-130, 130], strip: [0.2, 0.4] }
  - { use: map, in: land,   style: contours, range: [-130, 130], strip: [0.4, 0.6] }
  - { use: map, in: warped, style: terrain,  range: [-130, 130], strip: [0.6, 0.8] }
  - { use: map, in: ridged, style: terrain,  range: [40, 300],   strip: [0.8, 1] }
