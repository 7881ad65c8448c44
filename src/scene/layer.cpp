#include <lamina/layer.hpp>

namespace lamina {

int argumentCount(Operation operation) {
    if (operation == Operation::Replace) {
        return 1;
    }
    return operation == Operation::Interpolate ? 3 : 2;
}

Combiners combinersOf(LayerMode mode) {
    constexpr Argument texture{Source::Texture};
    constexpr Argument previous{Source::Previous};
    constexpr Combiner replace{Operation::Replace, {texture}};
    constexpr Combiner modulate{Operation::Modulate, {texture, previous}};
    switch (mode) {
    case LayerMode::Replace: return {replace, replace};
    case LayerMode::Add: return {{Operation::Add, {texture, previous}}, modulate};
    case LayerMode::Decal:
        return {{Operation::Interpolate, {texture, previous, {Source::Texture, true}}}, {}};
    case LayerMode::Blend:
        return {{Operation::Interpolate, {Argument{Source::Constant}, previous, texture}},
                modulate};
    case LayerMode::Modulate: break;
    }
    return {modulate, modulate};
}

} // namespace lamina
