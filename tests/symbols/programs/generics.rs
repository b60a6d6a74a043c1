extern "C" {
    fn print_path();
}

trait Visit {
    fn visit(&self);
}

struct Tree<T>(T);

impl<T> Visit for Tree<T> {
    #[inline(always)]
    fn visit(&self) {
        unsafe { print_path() };
        std::hint::black_box(&self.0);
    }
}

#[inline(never)]
fn walk<T: Visit>(trees: &[T]) {
    trees.iter().for_each(T::visit);
}

fn main() {
    walk(std::hint::black_box(&[Tree(1u8)]));
    std::hint::black_box(());
}
