#include "support/folder.hpp"

#include <lamina/lamina.hpp>

#include <gtest/gtest.h>

// What only the library's callers can meet. tests/cli decodes the files with other programs.
namespace lamina {
namespace {

Picture flatFrame(Rgba color, int width = 4) {
    return {{width, 1}, std::vector<Rgba>(static_cast<std::size_t>(width), color)};
}

Animation greyFrames(int frames) {
    return {frames, [](int frame, const std::stop_token&) {
                return flatFrame({frame, frame, frame, 255});
            }};
}

TEST(Animation, CancellingLeavesTheOldFile) {
    const test::Folder folder;
    for (const char* name : {"a.gif", "a.mp4"}) {
        std::stop_source stop;
        const auto stopHalfway = [&](double share) { return share > 0.5 && stop.request_stop(); };
        EXPECT_THROW(saveAnimation(greyFrames(8), folder.write(name, "old"),
                                   {.stop = stop.get_token(), .onProgress = stopHalfway}),
                     Cancelled);
        EXPECT_EQ(folder.read(name), "old");
    }
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 2);
}

TEST(Animation, ProgressRisesToOne) {
    const test::Folder folder;
    std::vector<double> shares;
    saveAnimation(greyFrames(4), folder / "a.gif",
                  {.threads = 1, .onProgress = [&](double share) { shares.push_back(share); }});
    EXPECT_EQ(shares, (std::vector{0.25, 0.5, 0.75, 1.0}));
}

TEST(Animation, AColourThatOnlyOneFrameHasIsKept) {
    const test::Folder folder;
    const Rgba rare(250, 10, 130, 255);
    const auto draw = [&](int frame, const std::stop_token&) {
        return flatFrame(frame == 0 ? rare : Rgba(0, 0, 0, 255));
    };
    saveAnimation({40, draw}, folder / "a.gif");
    EXPECT_EQ(loadImage(folder / "a.gif").decode(0).picture.at(0, 0), rare);
}

TEST(Animation, ACallersMistakesAreInvalidArguments) {
    const test::Folder folder;
    const auto growing = [](int frame, const std::stop_token&) {
        return flatFrame(Rgba(255), frame + 1);
    };
    EXPECT_THROW(saveAnimation({2, growing}, folder / "a.gif"), std::invalid_argument);
    EXPECT_THROW(saveAnimation(greyFrames(0), folder / "a.gif"), std::invalid_argument);
    EXPECT_TRUE(is_empty(folder.path()));
}

TEST(Animation, NumbersSortAsText) {
    EXPECT_EQ(animationFiles("{frame}/{frame}.jpg", 3).back(), "0002/0002.jpg");
    EXPECT_EQ(animationFiles("{frame}.png", 10001).front(), "00000.png");
}

} // namespace
} // namespace lamina
