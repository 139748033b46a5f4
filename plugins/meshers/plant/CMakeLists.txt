tarn_add_plugin(plant plant.c skeleton.c components.c shade.c canvas.c textures.c)
