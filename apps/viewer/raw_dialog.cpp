#include "raw_dialog.hpp"

#include "convert.hpp"
#include "panels/form.hpp"

#include <QDialog>
#include <QDialogButtonBox>
#include <QFileInfo>
#include <QPushButton>
#include <QRegularExpression>

#include <algorithm>

namespace lamina::viewer {
namespace {

class RawDialog : public QDialog {
public:
    RawDialog(QWidget* parent, const std::filesystem::path& file, const QString& error)
        : QDialog(parent), length_(static_cast<double>(QFileInfo(toString(file)).size())) {
        setWindowTitle("Raw volume");
        // In the order of VoxelType.
        type_->addItems(
            {"uint8", "int8", "uint16", "int16", "uint32", "int32", "float32", "float64", "rgb8"});
        type_->setAccessibleName("Type");
        endian_->addItems({"little", "big"});
        header_->setDecimals(0);
        header_->setMinimum(0);

        rows_->addRow(plainLabel(shownName(file) + " does not say how its voxels are laid out."));
        addSuggestions(error);
        size_ = addTriple("Size", 0);
        rows_->addRow("Type", type_);
        rows_->addRow("Byte order", endian_);
        rows_->addRow("Header bytes", header_);
        spacing_ = addTriple("Voxel size (mm)", 6);
        rows_->addRow(verdict_);
        rows_->addRow(buttons_);
        setMinimumWidth(52 * fontMetrics().horizontalAdvance('0'));

        connect(buttons_, &QDialogButtonBox::accepted, this, &QDialog::accept);
        connect(buttons_, &QDialogButtonBox::rejected, this, &QDialog::reject);
        connect(type_, &QComboBox::currentIndexChanged, this, [this] { judge(); });
        for (NumberBox* box : {size_[0], size_[1], size_[2], header_}) {
            box->setKeyboardTracking(true);
            connect(box, &NumberBox::valueChanged, this, [this] { judge(); });
        }
        suggest(sizes_->currentIndex());
        judge();
    }

    OptionValues values() const {
        const auto joined = [](std::initializer_list<NumberBox*> boxes) {
            QStringList numbers;
            for (const NumberBox* box : boxes) {
                numbers << QString::number(box->value(), 'f', box->decimals());
            }
            return numbers.join(',').toStdString();
        };
        return {{"raw-size", joined({size_[0], size_[1], size_[2]})},
                {"raw-type", type_->currentText().toStdString()},
                {"raw-endian", endian_->currentText().toStdString()},
                {"raw-offset", joined({header_})},
                {"spacing", joined({spacing_[0], spacing_[1], spacing_[2]})}};
    }

private:
    using Triple = std::array<NumberBox*, 3>;

    Triple addTriple(const QString& label, int decimals) {
        Triple boxes{};
        auto* row = new QHBoxLayout;
        for (int axis = 0; axis < 3; ++axis) {
            NumberBox* box = boxes.at(axis) = new NumberBox(label + ' ' + "XYZ"[axis]);
            box->setDecimals(decimals);
            box->setRange(std::pow(10, -decimals), 1e9);
            box->setValue(1);
            row->addWidget(box);
        }
        rows_->addRow(label, row);
        return boxes;
    }

    /// The reader's error lists the sizes that would fit, the likeliest first.
    void addSuggestions(const QString& error) {
        QStringList names;
        for (const auto& fit :
             QRegularExpression(R"((\d+),(\d+),(\d+) \((\d+)-bit\))").globalMatch(error)) {
            const auto number = [&](int group) { return fit.captured(group).toInt(); };
            suggestions_.emplace_back(number(1), number(2), number(3), number(4));
            names << fit.captured().replace(',', " × ");
        }
        sizes_->addItems(names);
        // Floats are rare, and their sizes often fit by chance.
        const auto integers =
            std::ranges::find_if(suggestions_, [](const auto& fit) { return fit.w < 32; });
        if (integers != suggestions_.end()) {
            sizes_->setCurrentIndex(static_cast<int>(integers - suggestions_.begin()));
        }
        connect(sizes_, &QComboBox::activated, this, [this](int index) { suggest(index); });
        rows_->addRow("Sizes that fit", sizes_);
        rows_->setRowVisible(sizes_, !names.isEmpty());
    }

    void suggest(int index) {
        if (index < 0) {
            return;
        }
        const glm::ivec4 fit = suggestions_.at(index);
        for (int axis = 0; axis < 3; ++axis) {
            size_.at(axis)->setValue(fit[axis]);
        }
        type_->setCurrentText(fit.w == 8 ? "uint8" : fit.w == 16 ? "int16" : "float32");
    }

    void judge() {
        const auto width =
            static_cast<double>(voxelBytes(static_cast<VoxelType>(type_->currentIndex())));
        const double needed =
            header_->value() + (width * size_[0]->value() * size_[1]->value() * size_[2]->value());
        buttons_->button(QDialogButtonBox::Open)->setEnabled(needed == length_);
        verdict_->setText(
            needed == length_
                ? QString("This matches the file's %L1 bytes.").arg(length_, 0, 'f', 0)
                : QString("This needs %L1 bytes, and the file has %L2.")
                      .arg(needed, 0, 'f', 0)
                      .arg(length_, 0, 'f', 0));
    }

    double length_;
    std::vector<glm::ivec4> suggestions_;
    QFormLayout* rows_ = new QFormLayout(this);
    Triple size_{};
    Triple spacing_{};
    QComboBox* sizes_ = new QComboBox;
    QComboBox* type_ = new QComboBox;
    QComboBox* endian_ = new QComboBox;
    NumberBox* header_ = new NumberBox("Header bytes");
    QLabel* verdict_ = plainLabel();
    QDialogButtonBox* buttons_ =
        new QDialogButtonBox(QDialogButtonBox::Open | QDialogButtonBox::Cancel);
};

} // namespace

bool asksForRawLayout(const QString& error) {
    // A file of no known format is more often a mistake than a raw volume, and gets its error.
    return error.contains("give --raw-") && !error.contains("not a format");
}

std::optional<OptionValues> askRawLayout(QWidget* parent, const std::filesystem::path& file,
                                         const QString& error) {
    RawDialog dialog(parent, file, error);
    return dialog.exec() == QDialog::Accepted ? std::optional(dialog.values()) : std::nullopt;
}

} // namespace lamina::viewer
