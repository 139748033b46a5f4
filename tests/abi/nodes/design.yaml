tarn: 1
seed: 1
world: {cell: 8, size: [65, 49], origin: [-64, -32]}
nodes:
  height: {use: perlin, wavelength: 400, amplitude: 150, octaves: 4}
  plain: {use: design, seed: 1}
  changed: {use: design, altitude: [[0, 20, 0], [10, 100, 60], [0, 30, 0]], roughness: [0.5], peaks: [0.5], cliffs: [0.5], erosion: [0.5], lakes: [0.5], spacing: 120, position: [-160, 240], amplitude: 120, gain: 0.3525, seed: 1}
export:
  - {use: heightmap, in: plain.height, path: plain.height.r32}
  - {use: heightmap, in: plain.roughness, path: plain.roughness.r32}
  - {use: heightmap, in: plain.peaks, path: plain.peaks.r32}
  - {use: heightmap, in: plain.cliffs, path: plain.cliffs.r32}
  - {use: heightmap, in: plain.erosion, path: plain.erosion.r32}
  - {use: heightmap, in: plain.lakes, path: plain.lakes.r32}
  - {use: heightmap, in: changed.height, path: changed.height.r32}
  - {use: heightmap, in: changed.roughness, path: changed.roughness.r32}
  - {use: heightmap, in: changed.peaks, path: changed.peaks.r32}
  - {use: heightmap, in: changed.cliffs, path: changed.cliffs.r32}
  - {use: heightmap, in: changed.erosion, path: changed.erosion.r32}
  - {use: heightmap, in: changed.lakes, path: changed.lakes.r32}
