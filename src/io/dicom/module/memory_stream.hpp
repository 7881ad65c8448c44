#pragma once

#include <dcmtk/config/osconfig.h>
#include <dcmtk/dcmdata/dcerror.h>
#include <dcmtk/dcmdata/dcistrma.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <span>

namespace lamina::io {

class MemoryProducer : public DcmProducer {
public:
    explicit MemoryProducer(std::span<const std::byte> bytes) : bytes_(bytes) {}

    std::span<const std::byte> rest() const { return bytes_.subspan(position_); }
    bool skippedPastEnd() const { return skippedPastEnd_; }

    OFBool good() const override { return true; }
    OFCondition status() const override { return EC_Normal; }
    OFBool eos() override { return rest().empty(); }
    offile_off_t avail() override { return std::ssize(rest()); }
    offile_off_t read(void* target, offile_off_t length) override {
        const std::byte* source = rest().data();
        length = skip(std::min(length, avail()));
        std::copy_n(source, length, static_cast<std::byte*>(target));
        return length;
    }
    offile_off_t skip(offile_off_t length) override {
        skippedPastEnd_ = skippedPastEnd_ || length > avail();
        length = std::min(length, avail());
        position_ += static_cast<std::size_t>(length);
        return length;
    }
    void putback(offile_off_t length) override {
        position_ -= std::min(position_, static_cast<std::size_t>(length));
    }

private:
    std::span<const std::byte> bytes_;
    std::size_t position_ = 0;
    bool skippedPastEnd_ = false;
};

/// Unlike DCMTK's own buffer stream, this lets it leave long values where they are until they are
/// needed, so that a header is read without its pixels and a false length allocates nothing.
class MemoryStream : public DcmInputStream {
public:
    explicit MemoryStream(std::span<const std::byte> bytes)
        : DcmInputStream(&producer_), producer_(bytes) {}

    DcmInputStreamFactory* newFactory() const override {
        // A deflated file has a filter in between, and cannot be entered midway.
        return currentProducer() == &producer_ ? new Factory(producer_.rest()) : nullptr;
    }

    /// DCMTK recurses into sequences without a limit, so the stream runs dry before the stack does.
    offile_off_t avail() override {
        constexpr std::uintptr_t mostStack = 256 << 10;
        const auto here = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
        stackTop_ = std::max(stackTop_, here);
        tooDeep_ = tooDeep_ || stackTop_ - here > mostStack;
        return tooDeep_ ? 0 : DcmInputStream::avail();
    }
    bool cutShort() const { return producer_.skippedPastEnd(); }
    bool tooDeep() const { return tooDeep_; }

private:
    class Factory : public DcmInputStreamFactory {
    public:
        explicit Factory(std::span<const std::byte> bytes) : bytes_(bytes) {}
        DcmInputStream* create() const override { return new MemoryStream(bytes_); }
        DcmInputStreamFactory* clone() const override { return new Factory(bytes_); }
        DcmInputStreamFactoryType ident() const override {
            return DFT_DcmInputTempFileStreamFactory;
        }

    private:
        std::span<const std::byte> bytes_;
    };

    MemoryProducer producer_;
    std::uintptr_t stackTop_ = 0;
    bool tooDeep_ = false;
};

} // namespace lamina::io
