#pragma once

// The whole public API.
//
//     lamina::Scene scene = lamina::loadScene({"scan.obj", "ct.nrrd"});
//     lamina::Renderer renderer;
//     lamina::savePicture(renderer.render(scene), "picture.png");

#include <lamina/animation.hpp>
#include <lamina/error.hpp>
#include <lamina/io.hpp>
#include <lamina/renderer.hpp>
#include <lamina/scene.hpp>
#include <lamina/settings.hpp>
#include <lamina/slice.hpp>
