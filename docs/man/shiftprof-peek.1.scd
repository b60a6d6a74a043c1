For each function that matches the regular expression, shows how its time divides among its callers
and among its callees. With two inputs it shows the differences.
