#include <lamina/vtk.hpp>

#include <iostream>

int main(int /*argc*/, char** argv) {
    std::cout << lamina::vtk::loadModel(argv[1]).polyData(0)->GetNumberOfPolys() << " triangles\n";
}
