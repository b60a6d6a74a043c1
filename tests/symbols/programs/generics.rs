extern "C" {
    fn print_path();
}

/// Hides a value from the optimiser, as `black_box` does in newer compilers.
fn keep<T: Copy>(value: T) -> T {
    unsafe { std::ptr::read_volatile(&value) }
}

trait Visit {
    fn visit(&self);
}

struct Tree<T>(T);

impl<T> Visit for Tree<T> {
    #[inline(always)]
    fn visit(&self) {
        unsafe { print_path() };
        keep(&self.0);
    }
}

#[inline(never)]
fn walk<T: Visit>(trees: &[T]) {
    trees.iter().for_each(T::visit);
}

fn main() {
    walk(keep(&[Tree(1u8)][..]));
    keep(0);
}
