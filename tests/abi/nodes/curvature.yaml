tarn: 1
seed: 1
world: {cell: 8, size: [65, 49], origin: [-64, -32]}
nodes:
  height: {use: perlin, wavelength: 400, amplitude: 150, octaves: 4}
  plain: {use: curvature, in: height, seed: 1}
  changed: {use: curvature, in: height, seed: 1}
export:
  - {use: heightmap, in: plain.curvature, path: plain.curvature.r32}
  - {use: heightmap, in: plain.profile, path: plain.profile.r32}
  - {use: heightmap, in: plain.plan, path: plain.plan.r32}
  - {use: heightmap, in: changed.curvature, path: changed.curvature.r32}
  - {use: heightmap, in: changed.profile, path: changed.profile.r32}
  - {use: heightmap, in: changed.plan, path: changed.plan.r32}
