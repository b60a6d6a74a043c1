#include "here.h"

#include <functional>
#include <mutex>
#include <thread>

namespace core
{
struct Registry {
    static std::mutex lock;
};
std::mutex Registry::lock;

namespace
{
template <typename Key, int Size> struct Cache {
    INLINED void operator<<(Key)
    {
        print_path();
        NO_TAIL_CALL();
    }
    KEPT void insert(Key key) __attribute__((abi_tag("v2")))
    {
        *this << key;
    }
};
} // namespace

KEPT void serve(int)
{
    static std::once_flag once;
    auto describe = [] {
        print_variable(&Registry::lock);
        print_variable(&once);
    };
    std::function<void(long)> handle = [](long key) {
        Cache<long, 4>().insert(key);
        NO_TAIL_CALL();
    };
    std::thread(handle, 7).join();
    describe();
}
} // namespace core

int main(int argc, char **)
{
    core::serve(argc);
}
