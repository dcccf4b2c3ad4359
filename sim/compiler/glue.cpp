// The clock loop around one CXXRTL design, and the C interface that Python calls.
// ports.h and design.cpp are generated for each design.

#include <cxxrtl/cxxrtl.h>

#include <cmath>
#include <deque>
#include <utility>

#include "ports.h"
#if WAVEFORM
#include <cxxrtl/cxxrtl_vcd.h>
#endif

// An observer for commits whose caller does not ask whether anything changed.
struct Unwatched : cxxrtl::observer {};

#if ONE_PASS
// The generated code finds these two before CXXRTL's own.
namespace cxxrtl_design {

// Copying a register is cheaper than the unpredictable branch that asks whether it changed.
template <size_t Bits> struct wire : cxxrtl::wire<Bits> {
    using cxxrtl::wire<Bits>::wire;
    using cxxrtl::wire<Bits>::commit;
    CXXRTL_ALWAYS_INLINE bool commit(Unwatched &) {
        this->curr = this->next;
        return false;
    }
};

// A write port that is not enabled need not queue a write.
template <size_t Bits> struct memory : cxxrtl::memory<Bits> {
    using cxxrtl::memory<Bits>::memory;
    using Word = cxxrtl::value<Bits>;
    CXXRTL_ALWAYS_INLINE void update(size_t index, const Word &word, const Word &mask, int priority = 0) {
        if (!mask.is_zero())
            cxxrtl::memory<Bits>::update(index, word, mask, priority);
    }
};

} // namespace cxxrtl_design
#endif

#include "design.cpp"

namespace {

using cxxrtl::chunk_t;
template <size_t Bits> cxxrtl::value<Bits> &driven(cxxrtl::value<Bits> &port) { return port; }
template <size_t Bits> cxxrtl::value<Bits> &driven(cxxrtl::wire<Bits> &port) { return port.next; }
template <size_t Bits> cxxrtl::value<Bits> seen(const cxxrtl::value<Bits> &port) { return port; }
template <size_t Bits> cxxrtl::value<Bits> seen(const cxxrtl::wire<Bits> &port) { return port.curr; }

#define SKIP(port)
#define DECLARE(port) decltype(seen(top.port)) port;
#define SAMPLE(port) port = seen(top.port);
#define INPUT_BITS(port) driven(top.port).data,
#define OUTPUT_BITS(port) port.data,

struct Simulation {
    cxxrtl_design::p_top top;
    PORTS(SKIP, DECLARE) // the outputs, as the last rising edge found them
    std::vector<chunk_t *> ports{PORTS(INPUT_BITS, OUTPUT_BITS)};
    uint64_t cycles = 0;
    uint64_t half_period; // in picoseconds
    bool looping = false; // the logic has failed to settle
#if WAVEFORM
    cxxrtl::debug_items items;
    cxxrtl::vcd_writer vcd;
#endif

    explicit Simulation(uint64_t half_period) : half_period(half_period) {
#if WAVEFORM
        top.debug_info(&items, nullptr, "top ");
        vcd.timescale(1, "ps");
        vcd.add_without_memories(items);
#endif
    }

    // Runs one cycle. With `watch`, returns whether it is certain that no state changed.
    bool cycle(bool watch = false) {
#if ONE_PASS
        // Nothing happens on the falling edge, so the edge detector is simply told that it has passed.
        top.CLOCK.data[0] = 1;
        top.LAST_CLOCK.data[0] = 0;
        top.eval();
        PORTS(SKIP, SAMPLE)
        cycles++;
        if (watch)
            return !top.commit();
        Unwatched nobody;
        top.commit(nobody);
#else
        settle(0);
        PORTS(SKIP, SAMPLE)
        settle(1);
        cycles++;
#endif
        return false;
    }

    void settle(chunk_t level) {
        driven(top.CLOCK).data[0] = level;
        for (int passes = 0; !looping; looping = ++passes == 10000) {
            top.eval();
            if (!top.commit())
                break;
        }
#if WAVEFORM
        vcd.sample((2 * cycles + level) * half_period);
#endif
    }
};

// Carries bytes to and from the design. A subclass says how, one cycle at a time.
struct Pipe {
    Simulation &sim;
    std::deque<uint8_t> pending;
    std::string arrived;

    explicit Pipe(Simulation &sim) : sim(sim) {}
    virtual ~Pipe() {}
    virtual void drive() = 0;
    // Takes the outputs of the cycle just run, and returns whether either direction is in use.
    virtual bool observe() = 0;
    // Whether the host should now see what has arrived, the last of it `quiet` cycles ago.
    virtual bool due(uint64_t quiet) const = 0;

    // Runs at most `cycles`. Returns true if nothing will ever happen again, unless the host writes.
    bool run(uint64_t cycles) {
        arrived.clear();
        for (uint64_t quiet = 0; cycles--; quiet++) {
            size_t before = arrived.size();
            drive();
            bool still = sim.cycle(cycles == 0);
            if (!observe() && still)
                return true;
            if (arrived.size() != before)
                quiet = 0;
            if (!arrived.empty() && due(quiet))
                break;
        }
        return false;
    }
};

struct StreamPipe : Pipe {
    chunk_t &i_payload, &i_valid, &i_ready, &o_payload, &o_valid, &o_ready;

    StreamPipe(Simulation &sim, chunk_t **p)
        : Pipe(sim), i_payload(*p[0]), i_valid(*p[1]), i_ready(*p[2]), o_payload(*p[3]), o_valid(*p[4]),
          o_ready(*p[5]) {}

    void drive() override {
        o_ready = 1;
        if ((i_valid = !pending.empty()))
            i_payload = pending.front();
    }

    bool observe() override {
        bool taken = i_valid && i_ready;
        if (taken)
            pending.pop_front();
        if (o_valid)
            arrived.push_back(o_payload);
        return taken || o_valid;
    }

    // While the design has input to work on, it is not waiting for the host.
    bool due(uint64_t quiet) const override { return pending.empty() && quiet >= 16; }
};

// Eight data bits, no parity, one stop bit. Times are counted in the host's bits.
struct UartPipe : Pipe {
    chunk_t &rx, &tx;
    double bits_per_cycle;
    unsigned sending = 0, receiving = 0; // the first holds a whole frame, and is 0 between frames
    double sent = 0, received = 0;
    int samples = -1; // taken of the frame being received; -1 between frames
    bool was_high = false;

    UartPipe(Simulation &sim, chunk_t **p, double bits_per_cycle)
        : Pipe(sim), rx(*p[0]), tx(*p[1]), bits_per_cycle(bits_per_cycle) {}

    void drive() override {
        if (sending && (sent += bits_per_cycle) >= 10) {
            sending = 0;
            sent = pending.empty() ? 0 : std::fmod(sent, 10);
        }
        if (!sending && !pending.empty()) {
            sending = 0x200 | pending.front() << 1;
            pending.pop_front();
        }
        rx = !sending || (sending >> int(sent) & 1);
    }

    bool observe() override {
        if (samples >= 0)
            received += bits_per_cycle;
        else if (was_high && !tx)
            samples = 0, receiving = 0, received = bits_per_cycle / 2;
        was_high = tx;
        while (samples >= 0 && received >= samples + 0.5) {
            receiving |= tx << samples++;
            // Like a bridge, pass on a byte whose stop bit is wrong, but not a glitch taken for a start bit.
            if (samples == 10)
                arrived.push_back(receiving >> 1);
            if (samples == 10 || receiving & 1)
                samples = -1;
        }
        return sending || samples >= 0;
    }

    // A host sees bytes as they come, and answers in time to keep the line full.
    bool due(uint64_t quiet) const override { return arrived.size() >= 16 || quiet * bits_per_cycle > 12; }
};

} // namespace

#ifdef _WIN32
#define EXPORT extern "C" __declspec(dllexport)
#else
#define EXPORT extern "C" __attribute__((visibility("default")))
#endif

EXPORT const char *sim_about() { return ABOUT; }
EXPORT Simulation *sim_create(uint64_t half_period) { return new Simulation(half_period); }
EXPORT void sim_destroy(Simulation *sim) { delete sim; }
EXPORT chunk_t *sim_port(Simulation *sim, size_t index) { return sim->ports[index]; }
EXPORT uint64_t *sim_cycles(Simulation *sim) { return &sim->cycles; }
EXPORT bool sim_looping(Simulation *sim) { return sim->looping; }

EXPORT void sim_run(Simulation *sim, uint64_t cycles) {
    while (cycles--)
        sim->cycle();
}

// The waveform since the last call. It stays valid until this thread's next call.
EXPORT const char *sim_waveform(Simulation *sim) {
    static thread_local std::string text;
#if WAVEFORM
    text = std::exchange(sim->vcd.buffer, {});
#endif
    return text.c_str();
}

EXPORT Pipe *pipe_on_streams(Simulation *sim, chunk_t **ports) { return new StreamPipe(*sim, ports); }
EXPORT Pipe *pipe_on_uart(Simulation *sim, chunk_t **ports, double rate) { return new UartPipe(*sim, ports, rate); }
EXPORT void pipe_destroy(Pipe *pipe) { delete pipe; }
EXPORT bool pipe_run(Pipe *pipe, uint64_t cycles) { return pipe->run(cycles); }
EXPORT size_t pipe_count(Pipe *pipe) { return pipe->arrived.size(); }
EXPORT const char *pipe_bytes(Pipe *pipe) { return pipe->arrived.data(); }

EXPORT void pipe_write(Pipe *pipe, const uint8_t *bytes, size_t count) {
    pipe->pending.insert(pipe->pending.end(), bytes, bytes + count);
}
