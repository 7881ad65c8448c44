#pragma once

#include <QObject>

namespace lamina::viewer {

class WindowTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase();
    void movesTheCameraAndThenRests();
    void editsCropsSavesAndReopens();
    void linksSlicesAndMeasuresOnThem();
    void placesMeasuresAndLayersASurface();
    void showsMovesAndRestacksASurface();
    void changesAndCutsAVolume();
    void alignsASurfaceToAVolume();
    void stepsThroughAFolderAndReportsBadFiles();
    void asksForTheSizeOfARawFile();
    void pointsToRenderWithoutADisplay();
};

} // namespace lamina::viewer
