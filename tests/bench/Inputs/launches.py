"""Tests of the launches' judges, the harness around ACO's code, and the figures made of the profiles."""
import contextlib
import io
import struct
import unittest
from dataclasses import replace
from unittest import mock
from xml.etree import ElementTree

import quality
from corpus import Failure, Peer
from kernels import aco, executed, versus_aco
from kernels.aco_listing import parse_listing
from kernels.cases import GGML, SMALL
from kernels.emulate import Dispatch, Outcome, Profile
from kernels.launch import EXACT, Launch, cases_matching, run
from kernels.tensors import pack
from kernels.versus_aco import Comparison, Setting, WrongValues

WAVE32, WAVE64 = Setting("gfx1200", 32), Setting("gfx1200", 64)


def profile(work=100, memory=10, trips=10, cycles=1000):
    return Profile(waves=2, instructions=work, hints=0, vector_alu=1, vector_memory=memory, lds=0,
                   trips=trips, cycles=cycles, alu_stalls=0, memory_stalls=0, hidden_stalls=0)


def comparison(case, ours, theirs=profile(), default=None):
    return Comparison(case, ours, default, theirs, set())


def measure(by_setting):
    """The goals by name, and the printed tables, for these comparisons in place of real ones."""
    answers = [(setting, each.case, each) for setting, some in by_setting.items() for each in some]
    with mock.patch.object(executed, "compare_all", return_value=answers), \
            contextlib.redirect_stdout(io.StringIO()) as printed:
        goals, _ = executed.measure([], list(by_setting), [], 10)
    return {goal.what: goal for goal in goals}, printed.getvalue()


class Judges(unittest.TestCase):
    def test_small_shaders_agree_with_their_references(self):
        for case in SMALL:
            row = case.row()
            launch = case.launch(row)
            outcome = run(row, launch, "gfx1200", [])
            self.assertEqual((case.name, launch.wrong_values(outcome, launch.expected), outcome.reports),
                             (case.name, "", ""))

    def test_the_peer_as_judge_catches_a_fault(self):
        case, = cases_matching(SMALL, ["neighbours"])
        row = case.row()
        launch = case.launch(row)
        launch = replace(launch, expected=None, inputs={**launch.inputs, 1: bytes(4 * len(launch.expected))})
        peer = run(row, launch, "gfx1200", ["-O0"])
        both = versus_aco.compare(case, row, launch, peer, "gfx1200", [])
        self.assertLess(both.ours.vector_memory, both.default.vector_memory)
        with self.assertRaises(WrongValues):
            versus_aco.compare(case, row, launch, peer, "gfx1200", [f"-D{launch.fault}"])

    def test_a_peer_that_writes_nothing_is_no_judge(self):
        launch = Launch([], {0: pack("f32", [1, 2, 3])}, 0, [1], None, EXACT, "")
        with self.assertRaisesRegex(Failure, "too little"):
            launch.expected_from(Outcome([1, 2, 3, *launch.margin], profile(), ""))


class Harness(unittest.TestCase):
    # In ACO's manner: loads a constant, and stores it through the buffer of set 1, whose pointer is in s1.
    LISTING = """
        s_mov_b32 s2, s1                                ; be820001
        s_movk_i32 s3, 0x8000                           ; b0038000
        s_load_b128 s[8:11], s[2:3], 0x0                ; f4004201 f8000000
        s_getpc_b64 s[4:5]                              ; be844700
        s_add_co_u32 s4, s4, 0x50                       ; 8004ff04 00000050
        s_mov_b32 s6, 8                                 ; be860088
        s_mov_b32 s7, 0x30016fac                        ; be8700ff 30016fac
        buffer_load_b32 v1, off, s[4:7], null           ; c405007c 00800801 00000000
        s_wait_kmcnt 0x0                                ; bfc70000
        s_wait_loadcnt 0x0                              ; bfc00000
        buffer_store_b32 v1, off, s[8:11], null         ; c406807c 00801001 00000000
        s_endpgm                                        ; bfb00000
        /* constant data */
        [000000] 00000007 0000002a
    """

    def test_sets_and_constants(self):
        registers = {"RSRC1": 0, "RSRC2": 2 << 1, "USER_DATA_0": 0x84000, "USER_DATA_1": 0x84020}
        shader = aco.Shader("gfx1200", 32, parse_listing(self.LISTING), [1], 8, 0, 0, [(0, 0), (1, 0)],
                            registers)
        outcome = aco.run(shader, Dispatch(b"", {(1, 0): struct.pack("<2I", 1, 2)}, {}, [1], (1, 0), "u32"))
        self.assertEqual((outcome.values, outcome.reports, outcome.profile.instructions), ([42, 2], "", 12))


class Figures(unittest.TestCase):
    def test_means_leave_out_the_small_shaders(self):
        goals, _ = measure({WAVE32: [comparison(GGML[0], profile(work=25, cycles=1200), default=profile()),
                                     comparison(GGML[1], profile(), default=profile(work=400)),
                                     comparison(SMALL[0], profile(work=110, trips=11, cycles=9000))]})
        self.assertAlmostEqual(goals["gfx1200: executed work"].measured, 0.5)
        self.assertAlmostEqual(goals["gfx1200: executed work"].by_default, 2)
        self.assertEqual(goals["gfx1200: estimated cycles, worst launch"].measured, 1.2)
        self.assertFalse(goals["gfx1200: small shaders with over 1 times ACO's trips"].holds())
        self.assertTrue(goals["gfx1200: small shaders with over 1.1 times ACO's work"].holds())
        self.assertFalse(goals["gfx1200: launches in which our code and ACO's are right"].holds())

    def test_wave64_is_held_to_wave32(self):
        goals, _ = measure({WAVE32: [comparison(GGML[0], profile(work=50, cycles=500))],
                            WAVE64: [comparison(GGML[0], profile(work=56, cycles=540))]})
        self.assertFalse(goals["gfx1200 wave64: executed work"].holds())
        self.assertTrue(goals["gfx1200 wave64: estimated cycles, worst launch"].holds())

    def test_zero_on_one_side_shows(self):
        goals, printed = measure({WAVE32: [comparison(GGML[0], profile(trips=6), profile(trips=0)),
                                           comparison(SMALL[0], profile(trips=1), profile(trips=0))]})
        self.assertEqual(goals["gfx1200: memory trips"].measured, 4)
        self.assertFalse(goals["gfx1200: small shaders with over 1 times ACO's trips"].holds())
        self.assertIn(f"0 on one side only: trips of {GGML[0].name}, 6/0", printed)

    def test_only_less_work_in_every_launch_excuses_a_long_listing(self):
        first, second = cases_matching(GGML, ["argsort"])
        scores = [quality.Score(name, work, 16, 8, False, 1, Peer(100, 16, False, True, True))
                  for name, work in [(first.row_name, 900), ("no launch", 120)]]
        for work, worst in [(99, 1.2), (100, 9)]:
            known = {WAVE32: [comparison(first, profile(work=50)), comparison(second, profile(work=work))]}
            self.assertEqual(worst, quality.worst_ratio(
                scores, lambda name: executed.executes_less(name, False, WAVE32, [], known)))

    def test_plot_has_a_dot_for_each_figure_of_each_launch(self):
        picture = executed.picture({WAVE32: [comparison(case, profile(trips=240)) for case in GGML[:3]]})
        dots = ElementTree.fromstring(picture).findall("{*}circle")
        self.assertEqual((len(dots), sum(dot.get("fill") == "none" for dot in dots)), (12, 3))


unittest.main()
