# Only to keep the test short: one instruction set is enough.
target_compile_definitions(lamina PRIVATE HWY_COMPILE_ONLY_STATIC)
