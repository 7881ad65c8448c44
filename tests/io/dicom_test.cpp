#include "io/jpeg2000_file.hpp"
#include "io/reader_test.hpp"

#include <charls/charls.h>
#include <dcmtk/config/osconfig.h>
#include <dcmtk/dcmdata/dcdeftag.h>
#include <dcmtk/dcmdata/dcfilefo.h>
#include <dcmtk/dcmdata/dcpath.h>
#include <dcmtk/dcmdata/dcpixel.h>
#include <dcmtk/dcmdata/dcpixseq.h>
#include <dcmtk/dcmdata/dcpxitem.h>
#include <dcmtk/dcmdata/dcrleerg.h>
#include <dcmtk/dcmjpeg/djencode.h>

#include <format>
#include <map>

namespace lamina::test {
namespace {

/// Values by DCMTK's paths, such as "Sequence[0].Keyword". An empty one is left out.
using Fields = std::map<std::string, std::string>;
using Pixels = std::vector<std::uint16_t>;

std::string jpeg2000(std::span<const std::uint16_t> pixels, unsigned columns) {
    Jpeg2000File file({pixels.begin(), pixels.end()}, columns);
    // With an odd first pixel it is of a kind that is left to OpenJPEG.
    file.options.mode = pixels[0] % 2;
    return file.encode();
}

/// DCMTK's own encoder writes faulty streams for noise of 16 bits.
std::string jpegLs(std::span<const std::uint16_t> pixels, unsigned columns) {
    charls::jpegls_encoder encoder;
    encoder.frame_info({columns, static_cast<unsigned>(pixels.size() / columns), 16, 1});
    std::string stream(4 * encoder.estimated_destination_size(), '\0');
    stream.resize(encoder.destination(stream).encode(pixels));
    return stream;
}

/// Each frame is spread over two fragments, and there is no offset table.
void packFrames(DcmDataset& data, E_TransferSyntax syntax, std::span<const std::uint16_t> pixels,
                unsigned columns, std::size_t frames) {
    auto* fragments = new DcmPixelSequence(DCM_PixelSequenceTag);
    fragments->insert(new DcmPixelItem(DCM_PixelItemTag));
    for (std::size_t size = pixels.size() / frames; !pixels.empty();
         pixels = pixels.subspan(size)) {
        const std::string stream =
            (syntax == EXS_JPEGLSLossless ? jpegLs : jpeg2000)(pixels.first(size), columns);
        for (const std::string& piece : {stream.substr(0, 40), stream.substr(40)}) {
            auto* item = new DcmPixelItem(DCM_PixelItemTag);
            item->putUint8Array(reinterpret_cast<const Uint8*>(piece.data()), piece.size());
            fragments->insert(item);
        }
    }
    auto* element = new DcmPixelData(DCM_PixelData);
    element->putOriginalRepresentation(syntax, nullptr, fragments);
    data.insert(element, true);
}

class Dicom : public ReaderTest {
protected:
    void SetUp() override {
        OFLog::getLogger("dcmtk").setLogLevel(OFLogger::OFF_LOG_LEVEL);
        DcmRLEEncoderRegistration::registerCodecs();
        DJEncoderRegistration::registerCodecs();
    }
    void TearDown() override {
        DJEncoderRegistration::cleanup();
        DcmRLEEncoderRegistration::cleanup();
    }

    /// DCMTK writes an MR image of two pixels, but for these fields.
    Path file(const Path& name, Fields fields, const Pixels& pixels,
              E_TransferSyntax syntax = EXS_LittleEndianExplicit) {
        fields.insert_range(common);
        DcmFileFormat dicom;
        DcmDataset& data = *dicom.getDataset();
        for (const auto& [path, value] : fields) {
            DcmPathProcessor writer;
            writer.checkPrivateReservations(false);
            EXPECT_TRUE(
                value.empty() ||
                writer.applyPathWithValue(&data, std::format("{}={}", path, value).c_str()).good())
                << path;
        }
        if (!siemensHeader.empty()) {
            data.putAndInsertUint8Array(DcmTag(0x0029, 0x1010, EVR_OB),
                                        reinterpret_cast<const Uint8*>(siemensHeader.data()),
                                        siemensHeader.size());
        }
        if (syntax == EXS_JPEG2000LosslessOnly || syntax == EXS_JPEGLSLossless) {
            packFrames(data, syntax, pixels, std::stoi(fields["Columns"]),
                       std::stoi(fields["NumberOfFrames"]));
        } else if (!pixels.empty()) {
            data.putAndInsertUint16Array(DCM_PixelData, pixels.data(), pixels.size());
            EXPECT_TRUE(data.chooseRepresentation(syntax, nullptr).good()) << syntax;
        }
        EXPECT_TRUE(dicom.saveFile(scratch_.write("a", "").c_str(), syntax).good());
        return write(name, scratch_.read("a"));
    }
    void slice(const Path& name, double z, std::uint16_t value, Fields fields = {}) {
        fields.emplace("ImagePositionPatient", std::format("0\\0\\{}", z));
        file(name, fields, {value, value});
    }

    Fields common{{"SOPClassUID", "1.2.840.10008.5.1.4.1.1.4"},
                  {"SOPInstanceUID", "1.2.3.4"},
                  {"Modality", "MR"},
                  {"PatientName", "Private^Name"},
                  {"PatientID", "Private7"},
                  {"SeriesDescription", "Private scan"},
                  {"SeriesInstanceUID", "1.2.3"},
                  {"SeriesNumber", "3"},
                  {"Rows", "1"},
                  {"Columns", "2"},
                  {"SamplesPerPixel", "1"},
                  {"PhotometricInterpretation", "MONOCHROME2"},
                  {"BitsAllocated", "16"},
                  {"BitsStored", "16"},
                  {"HighBit", "15"},
                  {"PixelRepresentation", "0"},
                  {"PixelSpacing", "0.5\\0.25"},
                  {"SliceThickness", "9"},
                  {"ImagePositionPatient", "0\\0\\0"},
                  {"ImageOrientationPatient", R"(1\0\0\0\1\0)"}};
    std::string siemensHeader;

private:
    Folder scratch_;
};

TEST_F(Dicom, RandomEnhancedVolumesComeBackFromEachTransferSyntax) {
    unsigned seed = 2;
    for (const E_TransferSyntax syntax :
         {EXS_LittleEndianImplicit, EXS_LittleEndianExplicit, EXS_BigEndianExplicit,
          EXS_DeflatedLittleEndianExplicit, EXS_RLELossless, EXS_JPEGProcess14SV1,
          EXS_JPEGLSLossless, EXS_JPEG2000LosslessOnly}) {
        const RandomVolume source(seed += 8);
        Fields fields{
            {"Columns", std::to_string(source.size.x)},
            {"Rows", std::to_string(source.size.y)},
            {"NumberOfFrames", std::to_string(source.size.z)},
            {"ImagePositionPatient", ""},
            {"PixelSpacing", ""},
            {"SharedFunctionalGroupsSequence[0].PixelMeasuresSequence[0].PixelSpacing", "3\\2"}};
        for (int z = 0; z < source.size.z; ++z) {
            fields[std::format("PerFrameFunctionalGroupsSequence[{}].PlanePositionSequence[0]."
                               "ImagePositionPatient",
                               z)] = std::format("5\\6\\{}", 4 * z);
        }
        const Volume found = volume(
            file("v.dcm", fields, Pixels(source.values.begin(), source.values.end()), syntax));
        EXPECT_EQ(valuesOf(found), source.values) << syntax;
        EXPECT_TRUE(isPlaced(found, {2, 0, 0, 0, 3, 0, 0, 0, 4, 5, 6, 0}));
        expectCutsRefused("cut.dcm", folder.read("v.dcm"), 10);
    }
}

TEST_F(Dicom, SlicesAreSortedAlongTheirNormalWhateverTheirNames) {
    common["ImageOrientationPatient"] = R"(0\1\0\0\0\-1)";
    slice("b/IM1", 0, 2, {{"ImagePositionPatient", "8\\1\\2"}, {"InstanceNumber", "1"}});
    slice("a.txt", 0, 3, {{"ImagePositionPatient", "6\\1\\2"}, {"InstanceNumber", "3"}});
    slice("b/c/0", 0, 1, {{"ImagePositionPatient", "10\\1\\2"}, {"InstanceNumber", "2"}});
    file("report.dcm", {{"SOPClassUID", "1.2.840.10008.5.1.4.1.1.88.11"}}, {});
    write("README", "notes");
    write("thumb.png", pngFile(red));
    EXPECT_THAT(values(""), ElementsAre(1, 1, 2, 2, 3, 3));
    EXPECT_TRUE(isPlaced(volume(""), {0, 0.25, 0, 0, 0, -0.5, -2, 0, 0, 10, 1, 2}));
    EXPECT_THAT(warnings, IsEmpty());
    write("b/IM1", folder.read("b/IM1").substr(0, 400));
    EXPECT_THAT(refusal(""), HasSubstr("IM1: "));
}

TEST_F(Dicom, TheLargestSeriesOpensAndTheOthersAreListedWithoutThePatient) {
    slice("scout", 0, 1, {{"SeriesInstanceUID", "1.1"}, {"SeriesNumber", "1"}});
    for (const int z : {0, 1}) {
        slice(std::format("a{}", z), z, 70, {{"SeriesInstanceUID", "1.2"}, {"SeriesNumber", "7"}});
        slice(std::format("b{}", z), z, 31, {{"InstanceNumber", std::to_string(10 + z)}});
        slice(std::format("c{}", z), z, 30, {{"InstanceNumber", std::to_string(8 + z)}});
    }
    EXPECT_EQ(volume("").range(), glm::dvec2(30));
    EXPECT_THAT(
        warnings,
        ElementsAre(testing::EndsWith("3 (MR, 2 x 1 x 2), 7 (MR, 2 x 1 x 2), 1 (MR, 2 x 1 x 1)"),
                    HasSubstr("first of 2 time points")));
    EXPECT_THAT(warnings, testing::Each(Not(HasSubstr("Private"))));
    EXPECT_THAT(open("").at(0).name, Not(HasSubstr("Private")));
    options = {.series = 3, .time = 1};
    EXPECT_EQ(volume("").range(), glm::dvec2(31));
    options = {.series = 7};
    EXPECT_EQ(volume("").range(), glm::dvec2(70));
}

TEST_F(Dicom, OneFileOpensAloneAndWithoutGeometryHasUnitSpacing) {
    slice("1.dcm", 0, 5);
    EXPECT_EQ(volume("1.dcm")->size.z, 1);
    EXPECT_THAT(warnings, IsEmpty());
    slice("2.dcm", 1, 6);
    EXPECT_THAT(values("2.dcm"), ElementsAre(6, 6));
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("open its folder")));
    common["ImagePositionPatient"] = common["ImageOrientationPatient"] = common["PixelSpacing"] =
        "";
    file("1.dcm", {{"InstanceNumber", "10"}}, {3, 4});
    file("2.dcm", {{"InstanceNumber", "9"}}, {1, 2});
    EXPECT_THAT(values(""), ElementsAre(1, 2, 3, 4));
    EXPECT_TRUE(isPlaced(volume(""), {1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0}));
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("--spacing")));
    file("1.dcm", {{"InstanceNumber", "1"}, {"NumberOfFrames", "2"}}, {1, 2, 3, 4});
    file("2.dcm", {{"InstanceNumber", "2"}, {"NumberOfFrames", "2"}}, {5, 6, 7, 8});
    EXPECT_THAT(values(""), ElementsAre(1, 2, 3, 4)) << "each file of frames is a volume";
}

TEST_F(Dicom, TiltShearsAndUnevenSlicesAreResampled) {
    common["ImageOrientationPatient"] = R"(1\0\0\0\0.8\0.6)";
    for (const int z : {0, 2, 4}) {
        slice(std::to_string(z), z, 100 * z);
    }
    EXPECT_TRUE(isPlaced(volume(""), {0.25, 0, 0, 0, 0.4, 0.3, 0, 0, 2, 0, 0, 0}));
    slice("10", 10, 1000);
    EXPECT_THAT(values(""), ElementsAre(0, 0, 200, 200, 400, 400, 600, 600, 800, 800, 1000, 1000));
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("resampled")));
    slice("10.7", 10.7, 1070);
    for (const double z : {1.0, 5.5, 10.7}) {
        EXPECT_NEAR(volume("").valueAt({0, 0, z}).value_or(-1), 100 * z, 0.6);
    }
}

TEST_F(Dicom, StoredValuesBecomeRealOnes) {
    const Fields twelveBits{{"BitsStored", "12"}, {"HighBit", "11"}};
    const auto valuesWith = [&](Fields fields, const Pixels& pixels) {
        fields.insert_range(twelveBits);
        return values(file("v.dcm", fields, pixels));
    };
    EXPECT_THAT(valuesWith({}, {0xF005, 0x1FFF}), ElementsAre(5, 4095));
    EXPECT_THAT(valuesWith({{"HighBit", "15"}}, {0x005F, 0xFFF1}), ElementsAre(5, 4095));
    EXPECT_THAT(valuesWith({{"PixelRepresentation", "1"}}, {0xF005, 0x1FFF}), ElementsAre(5, -1));
    // As in SimpleITK 2.5. CT keeps its units.
    EXPECT_THAT(valuesWith({{"PhotometricInterpretation", "MONOCHROME1"}}, {0, 95}),
                ElementsAre(4095, 4000));
    EXPECT_THAT(
        valuesWith({{"PhotometricInterpretation", "MONOCHROME1"}, {"Modality", "CT"}}, {0, 95}),
        ElementsAre(0, 95));
    EXPECT_THAT(
        valuesWith(
            {{"Modality", "CT"}, {"RescaleIntercept", "-1024"}, {"PixelPaddingValue", "4000"}},
            {4000, 1064}),
        ElementsAre(-1000, 40));
    EXPECT_THAT(
        valuesWith(
            {{"Modality", "CT"}, {"PixelRepresentation", "1"}, {"PixelPaddingValue", "63536"}},
            {63536, 64512}),
        ElementsAre(-1024, -1024));
    slice("v.dcm", 0, 10, {{"RescaleSlope", "0.25"}});
    slice("w.dcm", 1, 10, {{"RescaleSlope", "2"}, {"RescaleIntercept", "-1"}});
    EXPECT_THAT(values(""), ElementsAre(2.5, 2.5, 19, 19));
}

TEST_F(Dicom, ColourPlanesAreInterleaved) {
    const Fields planes{{"SamplesPerPixel", "3"},     {"PhotometricInterpretation", "RGB"},
                        {"PlanarConfiguration", "1"}, {"BitsAllocated", "8"},
                        {"BitsStored", "8"},          {"HighBit", "7"}};
    for (const E_TransferSyntax syntax : {EXS_LittleEndianExplicit, EXS_RLELossless}) {
        const Volume found = volume(file("v.dcm", planes, {0x0401, 0x0502, 0x0603}, syntax));
        EXPECT_TRUE(std::ranges::equal(found->voxels, std::as_bytes(std::span(eight).first(6))))
            << syntax;
    }
}

TEST_F(Dicom, ASiemensMosaicIsCutIntoItsSlices) {
    const auto add = [&](std::string name, const std::vector<std::string>& items) {
        name.resize(64);
        siemensHeader += name + bytesOf<int>({1, 0, 0, static_cast<int>(items.size()), 77});
        for (const std::string& item : items) {
            siemensHeader += bytesOf<int>({3, 3, 77, 3}) + item + std::string(2, '\0');
        }
    };
    add("NumberOfImagesInMosaic", {"3 "});
    add("SliceNormalVector", {"0 ", "0 ", "-1"});
    const Volume found = volume(file("v.dcm",
                                     {{"ImageType", "ORIGINAL\\MOSAIC"},
                                      {"Rows", "2"},
                                      {"Columns", "4"},
                                      {"SpacingBetweenSlices", "2"}},
                                     {1, 2, 3, 4, 5, 6, 0, 0}));
    EXPECT_THAT(valuesOf(found), ElementsAre(5, 6, 3, 4, 1, 2));
    EXPECT_TRUE(isPlaced(found, {0.25, 0, 0, 0, 0.5, 0, 0, 0, 2, 0.25, 0.25, -4}));
}

TEST_F(Dicom, RunsAreExpandedAndFalseSegmentOffsetsAreRefused) {
    Pixels pixels(300, 0x0107);
    pixels[200] = 9;
    const Path path = file("v.dcm", {{"Columns", "300"}}, pixels, EXS_RLELossless);
    EXPECT_EQ(values(path), std::vector<double>(pixels.begin(), pixels.end()));
    const std::string whole = folder.read(path);
    const std::size_t header = whole.rfind(bytesOf<std::uint32_t>({2, 64}));
    for (const std::size_t word : {0, 1, 2}) {
        for (const std::uint32_t wrong : {0U, 63U, 100'000U, 0xFFFF'FFF0U}) {
            write("v.dcm",
                  std::string(whole).replace(header + (4 * word), 4, bytesOf(std::vector{wrong})));
            EXPECT_THAT(refusal("v.dcm"), HasSubstr("RLE data")) << word << ' ' << wrong;
        }
    }
}

TEST_F(Dicom, FalsePromisesAndEndlessNestingAreRefused) {
    EXPECT_THAT(refusal(file("v.dcm", {{"NumberOfFrames", "2000000"}, {"Rows", "60000"}}, {1, 2})),
                HasSubstr("too short for 2000000 frame(s)"));
    // The first time point is whole, and the last is not.
    const std::string frames = folder.read(file("v.dcm", {{"NumberOfFrames", "100"}}, Pixels(200)));
    EXPECT_THAT(refusal(write("v.dcm", frames.substr(0, frames.size() - 9))),
                HasSubstr("cut short"));
    const std::string whole = folder.read(file("v.dcm", {}, {1, 2}));
    std::string nested = whole.substr(0, whole.rfind("\xE0\x7F"));
    for (int i = 0; i < 100'000; ++i) {
        nested.append("\x40\0\x30\xA7SQ\0\0\xFF\xFF\xFF\xFF\xFE\xFF\0\xE0\xFF\xFF\xFF\xFF", 20);
    }
    EXPECT_THAT(refusal(write("v.dcm", nested)), HasSubstr("nested too deeply"));
}

} // namespace
} // namespace lamina::test
