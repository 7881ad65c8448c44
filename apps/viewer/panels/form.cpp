#include "panels/form.hpp"

#include "convert.hpp"

#include <QCheckBox>
#include <QPushButton>
#include <QSlider>

namespace lamina::viewer {

QLabel* plainLabel(const QString& text) {
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setWordWrap(true);
    label->setIndent(0);
    label->setText(text);
    return label;
}

NumberBox::NumberBox(const QString& name) {
    setAccessibleName(name);
    setToolTip(name);
    setLocale(QLocale::c());
    setDecimals(9);
    setRange(-1e12, 1e12);
    setButtonSymbols(NoButtons);
    setKeyboardTracking(false);
    setAlignment(Qt::AlignRight);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    setMinimumWidth(48);
}

QString NumberBox::textFromValue(double value) const {
    return shown(value, digits_);
}

Form::Form(Workspace& workspace, Get<bool> applies)
    : applies_(std::move(applies)), rows_(new QFormLayout(this)) {
    rows_->setContentsMargins({});
    rows_->setVerticalSpacing(7);
    rows_->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
    for (Signal* signal : {&workspace.document.changed, &workspace.document.selectionChanged,
                           &workspace.marksChanged}) {
        signal->connect(this, [this] { refresh(); });
    }
}

void Form::onRefresh(std::function<void()> refresher) {
    refreshers_.push_back(std::move(refresher));
}

void Form::refresh() {
    const bool applies = applies_();
    for (std::size_t i = 0; applies && i < refreshers_.size(); ++i) {
        refreshers_[i]();
    }
    setHidden(!applies);
}

void Form::bind(QWidget* control, std::function<void()> read) {
    onRefresh([control, read = std::move(read)] {
        const QSignalBlocker notAnEdit(control);
        read();
    });
}

QWidget* Form::slider(const QString& name, Get<double> get, Set<double> set) {
    constexpr double steps = 1000;
    auto* control = new QSlider(Qt::Horizontal);
    control->setAccessibleName(name);
    control->setRange(0, static_cast<int>(steps));
    control->setSingleStep(10);
    control->setPageStep(100);
    connect(control, &QSlider::valueChanged, this,
            [set = std::move(set)](int value) { set(value / steps); });
    bind(control, [control, get = std::move(get)] { control->setValue(qRound(get() * steps)); });
    return control;
}

void Form::addShare(const QString& label, const Get<double>& get, Set<double> set,
                    Get<bool> shown) {
    QLabel* percent = plainLabel();
    percent->setFixedWidth(fontMetrics().horizontalAdvance("100 % "));
    percent->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    onRefresh([percent, get] { percent->setText(QString::number(qRound(100 * get())) + " %"); });
    addRow(label, {slider(label, get, std::move(set)), percent}, std::move(shown));
}

NumberBox* Form::number(const QString& name, Get<double> get, Set<double> set) {
    auto* control = new NumberBox(name);
    connect(control, &NumberBox::valueChanged, this, std::move(set));
    bind(control, [control, get = std::move(get)] { control->setValue(get()); });
    return control;
}

QComboBox* Form::choice(const QString& name, const QStringList& items, Get<int> get, Set<int> set) {
    auto* control = new QComboBox;
    control->setAccessibleName(name);
    control->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    control->setMaxVisibleItems(20);
    control->setPlaceholderText("Custom");
    control->addItems(items);
    connect(control, &QComboBox::activated, this, std::move(set));
    bind(control, [control, get = std::move(get)] { control->setCurrentIndex(get()); });
    return control;
}

QAbstractButton* Form::check(const QString& text, Get<bool> get, Set<bool> set) {
    auto* control = new QCheckBox(text);
    connect(control, &QCheckBox::clicked, this, std::move(set));
    bind(control, [control, get = std::move(get)] { control->setChecked(get()); });
    return control;
}

QAbstractButton* Form::button(const QString& text, std::function<void()> press, Get<bool> enabled) {
    auto* control = new QPushButton(text);
    control->setMinimumWidth(control->fontMetrics().horizontalAdvance(text) + 14);
    connect(control, &QPushButton::clicked, this, std::move(press));
    bind(control, [control, enabled = std::move(enabled)] { control->setEnabled(enabled()); });
    return control;
}

void Form::addRow(const QString& label, const std::vector<QWidget*>& widgets, Get<bool> shown) {
    auto* row = new QWidget;
    auto* layout = new QHBoxLayout(row);
    layout->setContentsMargins({});
    layout->setSpacing(4);
    for (QWidget* widget : widgets) {
        // A list would pass on its wish to grow, though its height is fixed.
        if (widget->sizePolicy().verticalPolicy() == QSizePolicy::Expanding) {
            widget->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
        }
        layout->addWidget(widget, 1);
    }
    if (label.isEmpty()) {
        rows_->addRow(row);
    } else {
        rows_->addRow(label, row);
    }
    if (shown) {
        onRefresh([this, row, shown = std::move(shown)] { rows_->setRowVisible(row, shown()); });
    }
}

void Form::addRow(QWidget* control, Get<bool> shown) {
    addRow(control->accessibleName(), {control}, std::move(shown));
}

void Form::addHint(Get<QString> text, Get<bool> shown) {
    QLabel* hint = plainLabel();
    hint->setForegroundRole(QPalette::PlaceholderText);
    onRefresh([hint, text = std::move(text)] { hint->setText(text()); });
    addRow({}, {hint}, std::move(shown));
}

void Form::addHint(const char* text, Get<bool> shown) {
    addHint([text] { return text; }, std::move(shown));
}

void Form::addHeading(const QString& text) {
    QLabel* heading = plainLabel(text);
    heading->setStyleSheet("font-weight: bold; padding-top: 8px");
    rows_->addRow(heading);
}

} // namespace lamina::viewer
