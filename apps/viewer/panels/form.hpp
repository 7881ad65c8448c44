#pragma once

#include "workspace.hpp"

#include <QAbstractButton>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QFormLayout>
#include <QLabel>

namespace lamina::viewer {

/// A label that wraps, and that never reads its text as HTML.
QLabel* plainLabel(const QString& text = {});

/// A narrow box for a number of any size.
class NumberBox : public QDoubleSpinBox {
public:
    explicit NumberBox(const QString& name);

    void setDigits(int digits) { digits_ = digits; }

private:
    QString textFromValue(double value) const override;

    int digits_ = 5;
};

/// Rows of controls, each of which reads its value with `get` and writes it with `set`.
class Form : public QWidget {
public:
    template <class T> using Get = std::function<T()>;
    template <class T> using Set = std::function<void(T)>;

    /// The form is shown, and its getters are called, only while `applies`.
    explicit Form(Workspace& workspace, Get<bool> applies = [] { return true; });

    /// These make a control for `addRow`. `name` is what a screen reader says.
    QWidget* slider(const QString& name, Get<double> get, Set<double> set);
    NumberBox* number(const QString& name, Get<double> get, Set<double> set);
    QComboBox* choice(const QString& name, const QStringList& items, Get<int> get, Set<int> set);
    QAbstractButton* check(const QString& text, Get<bool> get, Set<bool> set);
    QAbstractButton* button(
        const QString& text, std::function<void()> press, Get<bool> enabled = [] { return true; });

    /// A row without a label takes the whole width. It is hidden unless `shown`.
    void addRow(const QString& label, const std::vector<QWidget*>& widgets, Get<bool> shown = {});
    /// The control's own name is the label.
    void addRow(QWidget* control, Get<bool> shown = {});
    /// A slider from 0 to 1, with its percentage.
    void addShare(const QString& label, const Get<double>& get, Set<double> set,
                  Get<bool> shown = {});
    void addHint(Get<QString> text, Get<bool> shown = {});
    void addHint(const char* text, Get<bool> shown = {});
    void addHeading(const QString& text);

    /// Called whenever the workspace changes. Refreshers run in the order that they were added.
    void onRefresh(std::function<void()> refresher);
    void refresh();

private:
    void bind(QWidget* control, std::function<void()> read);

    Get<bool> applies_;
    QFormLayout* rows_;
    std::vector<std::function<void()>> refreshers_;
};

} // namespace lamina::viewer
