tarn: 1
seed: 1
world: {cell: 8, size: [65, 49], origin: [-64, -32]}
nodes:
  height: {use: perlin, wavelength: 400, amplitude: 150, octaves: 4}
  plant: {use: plant, kind: bush, texture_size: 64}
  plain: {use: plant, texture_size: 64, seed: 1}
  changed: {use: plant, texture_size: 64, height: 120, width: 120, bare: 0.25, branches: 0.75, leaves: 0.75, leaf_size: 0.75, bend: 0.75, leaf_hue: 120, leaf_brightness: 0.75, leaf_roughness: 0.525, bark_hue: 120, bark_brightness: 0.75, bark_roughness: 0.675, seed: 1}
  kind-broadleaf: {use: plant, texture_size: 64, kind: broadleaf, seed: 1}
  kind-bush: {use: plant, texture_size: 64, kind: bush, seed: 1}
  kind-grass: {use: plant, texture_size: 64, kind: grass, seed: 1}
export:
  - {use: mesh, in: plain.plant, path: plain.plant.glb}
  - {use: mesh, in: changed.plant, path: changed.plant.glb}
  - {use: mesh, in: kind-broadleaf.plant, path: kind-broadleaf.plant.glb}
  - {use: mesh, in: kind-bush.plant, path: kind-bush.plant.glb}
  - {use: mesh, in: kind-grass.plant, path: kind-grass.plant.glb}
