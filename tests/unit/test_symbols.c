#include "testing.h"

#include "base/name.h"
#include "symbols/demangle.h"
#include "symbols/printed_name.h"
#include "symbols/range_index.h"
#include "symbols/runtime.h"
#include "symbols/seal_format.h"

#include <inttypes.h>
#include <xxhash.h>

TEST(symbols_lose_all_that_changes_between_builds)
{
    static const char *const cases[][2] = {
        {"parse.isra.0.cold", "parse"},
        {"parse.constprop.12.part.0", "parse"},
        {"parse.llvm.1A2B", "parse"},
        {"main._omp_fn.0", "main"},
        {"memcpy@@GLIBC_2.14", "memcpy"},
        {"net/http.(*Server).Serve", "net/http.(*Server).Serve"},
        {"_ZN5store5Table4findEi.cold", "store::Table::find"},
        {"_ZN12_GLOBAL__N_14scanEv", "scan"},
        {"_ZNKSt6vectorIiSaIiEE4sizeEv", "std::vector::size"},
        {"_ZN1a4nameB5cxx11Ev", "a::name"},
        {"_ZltI1AEbRKT_S3_", "operator<"},
        {"_ZN1AIiEptEv", "A::operator->"},
        {"_ZN1AIXgtLi1ELi2EEE1fEv", "A::f"},
        {"_ZN1AclEv", "A::operator()"},
        {"_Znam", "operator new[]"},
        {"_ZZNK1A3runEiENKUlvE0_clEv", "A::run::{lambda#2}"},
        {"_ZZ4mainENK3$_0clEv", "main::{lambda#1}"},
        {"_ZN3app5parse17h0123456789abcdefE", "app::parse"},
        {"_ZN3app13Tree$LT$T$GT$4grow17h0123456789abcdefE", "app::Tree::grow"},
        {"_RNvMCs1_3appINtB2_4TreehE4grow", "app::Tree::grow"},
        {"_Znot mangled", "_Znot mangled"},
        {".1", ".1"},
        {"", ""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_string_equal(demangle(cases[i][0]).name, cases[i][1]);
}

TEST(printed_names_become_those_of_a_recording)
{
    static const char *const cases[][2] = {
        {"Codec<int>::decode", "Codec::decode"},
        {"Codec<int>::decode(char const*) const [clone .isra.0] [clone .cold]", "Codec::decode"},
        {"unsigned long ns::sum<int>(int)", "ns::sum"},
        {"std::vector<int> const& pick<int>(int)", "pick"},
        {"bool A::operator< <int>(int)", "A::operator<"},
        {"A::operator bool<int>()", "A::operator bool"},
        {"operator new(unsigned long)", "operator new"},
        {"(anonymous namespace)::scan()", "scan"},
        {"serve(int)::{lambda(int)#2}::operator()(int) const", "serve::{lambda#2}"},
        {"_ZN2db3putEi", "db::put"},
        {"parse.part.0", "parse"},
        {"app::Tree<T>::grow::h0123456789abcdef", "app::Tree::grow"},
        {"app[1a2b3c4d5e6f]::sort::<u8>", "app::sort"},
        {"<app::Row<T> as app::Encode>::put", "<app::Row as app::Encode>::put"},
        {"long P$$Lambda$14/0x00007f3c4c000a08.apply(long)", "P$$Lambda.apply"},
        {"P$$Lambda.0x00007f3c4c000a08.apply_[j]", "P$$Lambda.apply"},
        {"a/P$$Lambda$3/1831932724.run", "a/P$$Lambda.run"},
        {"jdk.proxy1.$Proxy12.get", "jdk.proxy1.$Proxy.get"},
        {"parse (app.py:12)", "parse"},
        {"py::Job.run:/srv/job.py", "Job.run"},
        {"py::detail::cast(int)", "py::detail::cast"},
        {"JS:*parse /srv/app.js:12:3", "parse"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        assert_string_equal(printed_name_parse(cases[i][0]).name, cases[i][1]);
        assert_string_equal(printed_name_parse(cases[i][1]).name, cases[i][1]);
    }
    static const char *const kept[] = {
        "net/http.(*Server).Serve", "main.run.func1.2", "<module>", "StubRoutines (1)",
        "liblzma+0x1a2b0",          "RegExp:a(b|c)",    "worker 1", "#<Class:B>",
        "operator.itemgetter(1)"};
    for (size_t i = 0; i < G_N_ELEMENTS(kept); i++)
        assert_string_equal(printed_name_parse(kept[i]).name, kept[i]);
}

TEST(a_symbol_that_expands_without_end_stays_mangled)
{
    static const char digits[] = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";
    g_autoptr(GString) symbol = g_string_new("_Z1fI1PIiiE");
    for (size_t i = 1; i < strlen(digits); i++)
        g_string_append_printf(symbol, "S0_IS%c_S%c_E", digits[i], digits[i]);
    g_string_append(symbol, "Evv");
    assert_string_equal(demangle(symbol->str).name, symbol->str);
}

TEST(the_runtime_is_told_from_what_only_resembles_it)
{
    assert_true(runtime_has_module("/lib/libc.so.6"));
    assert_true(runtime_has_module("/lib64/ld-linux-x86-64.so.2"));
    assert_true(runtime_has_module("/lib/libtcmalloc_minimal.so.4.5.10"));
    assert_true(runtime_has_module("[vdso]"));
    assert_false(runtime_has_module("/lib/libcrypto.so.3"));
    assert_false(runtime_has_module("/opt/libc/v"));

    assert_true(runtime_has_function("__udivti3", false));
    assert_true(runtime_has_function("__gthread_mutex_lock", false));
    assert_true(runtime_has_function("shiftprof_op_end", false));
    assert_false(runtime_has_function("__wt_btree_open", false));
    assert_false(runtime_has_function("free_list_push", false));
    assert_false(runtime_has_function("core::Engine::run", false));

    assert_true(runtime_has_function("core::ptr::drop_in_place", true));
    assert_true(runtime_has_function("<&T as core::fmt::Display>::fmt", true));
    assert_false(runtime_has_function("<app::Row as core::fmt::Display>::fmt", true));
    assert_false(runtime_has_function("<alloc::vec::Vec as app::Encode>::encode", true));

    assert_true(runtime_has_source_file("/opt/gcc/include/c++/14/mutex"));
    assert_false(runtime_has_source_file("/home/me/app/include/queue.h"));
}

TEST(a_range_is_found_behind_those_nested_in_it)
{
    struct range_index *index = range_index_create(NULL);
    range_index_add(index, 20, 30, "inner");
    range_index_add(index, 10, 100, "outer");
    range_index_add(index, 50, 40, "backwards");
    assert_null(range_index_find(index, 9));
    assert_string_equal(range_index_find(index, 20)->value, "inner");
    assert_string_equal(range_index_find(index, 30)->value, "outer");
    assert_string_equal(range_index_find(index, 50)->value, "outer");
    assert_null(range_index_find(index, 100));
    range_index_destroy(index);
}

/* Never change this: it stands for the seals that people already have. */
static const char version_1[] = "shiftprof-seal 1\n"
                                "subject ab12 app\n"
                                "string store\n"
                                "string /src/app.cc\n"
                                "string std::mutex::lock\n"
                                "code 11a0 1 2 1c 0 3 0 0 1\n"
                                "callee 11a0\n"
                                "string table+0x40\n"
                                "variable 4040 4 0 0 0\n";

static GString *with_checksum(const char *body)
{
    GString *text = g_string_new(body);
    g_string_append_printf(text, "end %016" PRIx64 "\n", (uint64_t)XXH64(body, strlen(body), 0));
    return text;
}

static void assert_refused(GString *text, enum seal_state state)
{
    g_autoptr(GHashTable) answers = answers_create();
    assert_int_equal(seal_format_read(text->str, text->len, answers), state);
    assert_int_equal(g_hash_table_size(answers), 0);
    g_string_free(text, true);
}

TEST(a_version_1_seal_is_read_and_written_back)
{
    g_autoptr(GString) text = with_checksum(version_1), original = with_checksum(version_1);
    g_autoptr(GHashTable) answers = answers_create();
    assert_int_equal(seal_format_read(text->str, text->len, answers), SEAL_SOUND);
    const struct answer *code =
        answers_find(answers, &(struct query){name_intern("ab12 app"), QUESTION_CODE, 0x11a0});
    assert_int_equal(code->count, 2);
    assert_string_equal(code->items[0].file, "/src/app.cc");
    assert_int_equal(code->items[0].line, 28);
    assert_string_equal(code->items[1].name, "std::mutex::lock");
    assert_true(code->items[1].runtime);
    g_autoptr(GString) written = seal_format_write(answers);
    assert_string_equal(written->str, original->str);
}

TEST(any_changed_or_lost_byte_of_a_seal_is_noticed)
{
    g_autoptr(GString) whole = with_checksum(version_1);
    for (size_t i = 0; i < whole->len; i++) {
        GString *changed = g_string_new(whole->str);
        changed->str[i] ^= 2;
        assert_refused(changed, SEAL_DAMAGED);
        assert_refused(g_string_new_len(whole->str, (gssize)i), SEAL_DAMAGED);
    }
}

TEST(a_checksum_does_not_make_a_seal_trusted)
{
    assert_refused(with_checksum("shiftprof-seal 2\nanything\n"), SEAL_NEWER);
    assert_refused(with_checksum("shiftprof-seal 1\ncode 1\n"), SEAL_DAMAGED);
    assert_refused(with_checksum("shiftprof-seal 1\nsubject a\ncode 1\ncode 2 1 0 0 0\n"),
                   SEAL_DAMAGED);
    assert_refused(with_checksum("shiftprof-seal 1\nsubject a\nstring b\ncode 2 1 0\n"),
                   SEAL_DAMAGED);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(symbols_lose_all_that_changes_between_builds),
        cmocka_unit_test(printed_names_become_those_of_a_recording),
        cmocka_unit_test(a_symbol_that_expands_without_end_stays_mangled),
        cmocka_unit_test(the_runtime_is_told_from_what_only_resembles_it),
        cmocka_unit_test(a_range_is_found_behind_those_nested_in_it),
        cmocka_unit_test(a_version_1_seal_is_read_and_written_back),
        cmocka_unit_test(any_changed_or_lost_byte_of_a_seal_is_noticed),
        cmocka_unit_test(a_checksum_does_not_make_a_seal_trusted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
