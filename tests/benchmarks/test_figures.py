from uno_workbench.bench.figures import Figure, Target, alternate


def test_a_ratio_is_taken_within_each_pair():
    figure = Figure("play", "rounds/s", [30, 100, 20], "peer", [10, 100, 5], Target(at_least=2))
    assert (figure.ratio, figure.met) == ((3, 1, 4), True)


def test_a_figure_with_no_baseline_is_judged_by_its_own_median():
    assert Figure("size", "bytes", [1, 1000, 1001], target=Target(under=1000)).met is False


def test_each_side_goes_first_in_every_other_pair():
    ticks = iter(range(6))
    assert alternate(3, ticks.__next__, ticks.__next__) == [[0, 3, 4], [1, 2, 5]]
