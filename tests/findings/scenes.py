"""The scenes of causes.c, with the finding that each has and the APIs that it runs on."""

APIS = {
    "GL": {"TEST_CONTEXT": "gl"},
    "GLES 3": {"TEST_CONTEXT": "gles"},
    "GLES 2": {"TEST_CONTEXT": "gles", "MESA_GLES_VERSION_OVERRIDE": "2.0"},
}
GL, MODERN, EVERY = ["GL"], ["GL", "GLES 3"], list(APIS)

SCENES = {
    "finish": ("sync", EVERY),
    "fence": ("sync", MODERN),
    "query": ("sync", MODERN),
    "map": ("sync", GL),
    "same_vertices": ("redundant-upload", EVERY),
    "same_image": ("redundant-upload", EVERY),
    "cube_mipmaps": ("redundant-mipmaps", EVERY),
    "rebuilt_program": ("compile", EVERY),
    "back_to_front": ("overdraw", MODERN),
    "blended_layers": ("overdraw", EVERY),
    "overwritten_target": ("target-reload", MODERN),
    "nearly_overwritten_target": ("target-reload", MODERN),
    "stored_depth": ("target-reload", MODERN),
    "resumed_window": ("target-reload", MODERN),
    "sprites": ("small-draws", EVERY),
    "legacy_sprites": ("small-draws", GL),
    "dense_grid": ("tiny-triangles", EVERY),
    "minified_picture": ("no-mipmaps", EVERY),
    "slanted_floor": ("anisotropy", EVERY),
}
