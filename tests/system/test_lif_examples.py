"""Each of the examples in the LIF specification makes its point: who may drive where, and how."""

import math
from typing import Any

from driving import MAPS, DrivingTest, Json, actions_of, job, legs, needs_maps, pose

ONE, TWO, THREE = (f"Vehicle_Type_{number}" for number in (1, 2, 3))
LOAD = {"loadType": "Example load type"}
FORWARDS, BACKWARDS, LEFT = 0, math.pi, math.pi / 2


@needs_maps
class LifExamplesTest(DrivingTest):
    def example(self, number: str) -> Any:
        (path,) = (MAPS / "lif").glob(f"{number}-*.json")
        return self.upload(path)

    def last_actions(self) -> list[tuple[str, Json]]:
        """Those on the order's last node, which must be all that it has."""
        order = self.order()
        self.assertFalse([part for part in order["nodes"][:-1] + order["edges"] if part["actions"]])
        return actions_of(order["nodes"][-1])

    def assert_not_offered(self, start: str, goal: Json, **vehicle: Any) -> None:
        self.assert_problem(self.ask(start, goal, **vehicle), 422, "unknown_action", goal["station"])

    def test_01_an_edge_is_driven_one_way_and_forwards(self) -> None:
        self.example("01")
        route = self.route("N1", "N2", type=ONE)
        self.assert_way(route, "N1 N2", 11)
        self.assertEqual((legs(route, "edge"), legs(route, "orientation")), (["N1-N2"], [FORWARDS]))
        self.assert_no_path(self.route("N2", "N1"))
        self.assert_no_path(self.route(pose(0.5, 0), "N1"))
        self.assert_no_path(self.route(pose(5, 0, yaw=BACKWARDS), "N2"))
        self.assert_problem(self.ask("N1", "N2", type=TWO), 422, "missing_key", ONE)

    def test_02_the_way_back_is_in_reverse(self) -> None:
        for number, backwards in (("02", BACKWARDS), ("v2", 3.14159)):
            with self.subTest(number):
                self.example(number)
                self.assertEqual(legs(self.route("N1", "N2"), "orientation"), [FORWARDS])
                self.assertEqual(legs(self.route("N2", "N1"), "orientation"), [backwards])
                route = self.route(pose(4, 0, yaw=0), "N1", turn_cost=1)
                self.assert_way(route, "N1", 4)
                self.assertEqual(legs(route, "edge"), ["N2-N1"])
                self.assertIs(self.order("2.1.0")["edges"][0]["rotationAllowed"], False)
                self.assertIs(self.order("3.0.0")["edges"][0]["reachOrientationBeforeEntering"], True)

    def test_03_a_vehicle_turns_only_at_one_end_and_to_the_left(self) -> None:
        self.example("03")
        self.assert_way(self.route(pose(4, 0, yaw=0), "N1"), "N2 N1", 7 + 11)
        self.assert_way(self.route(pose(11, 0, yaw=LEFT), "N1", turn_cost=1), "N2 N1", 11 + 1)
        self.assert_way(self.route("N1", pose(11, 0, yaw=LEFT), turn_cost=1), "N1 N2", 11 + 1)
        self.assert_way(self.route("N1", pose(11, 0, yaw=-LEFT), turn_cost=1), "N1 N2", 11 + 3)
        self.assert_no_path(self.route(pose(0, 0, yaw=BACKWARDS), "N2"))

    def test_03_a_vehicle_is_known_to_face_the_way_it_came(self) -> None:
        self.example("03")
        self.route("N1", "N2")
        self.report(pose(4, 0))
        self.assert_way(self.report(pose(4, 0), goal="N1"), "N2 N1", 7 + 11)
        self.report("N2")
        self.assertEqual(self.report("N1")["status"], "arrived")
        self.assert_no_path(self.report("N1", goal="N2"))

    def test_03_the_route_says_which_way_to_turn(self) -> None:
        self.example("03")
        route = self.route(pose(4, 0, yaw=0), "N1")
        self.assertEqual(legs(route, "rotation_at_start"), ["none", "ccw"])
        self.assertEqual(legs(route, "rotation_at_end"), ["ccw", "none"])

    def test_04_a_vehicle_drives_sideways_and_turns_on_the_edge(self) -> None:
        self.example("04")
        route = self.route(pose(0, 0, yaw=0), "N2")
        self.assertEqual((legs(route, "orientation"), legs(route, "rotation_allowed")), ([LEFT], [True]))
        self.assertIs(self.order("2.1.0")["edges"][0]["rotationAllowed"], True)
        self.assertIs(self.order("3.0.0")["edges"][0]["reachOrientationBeforeEntering"], False)
        route = self.report(pose(11, 0, yaw=LEFT), goal="N1", vehicle={"turn_cost": 1})
        self.assert_way(route, "N2 N1", 11)
        self.assertEqual(legs(route, "orientation"), [-LEFT])

    def test_05_layouts_that_no_edge_joins_stay_apart(self) -> None:
        self.assertIn("cannot be reached", " ".join(self.example("05")["warnings"]))
        self.assert_no_path(self.route("N1", "N102"))
        self.assertEqual(self.route(pose(12.4, 3.4), "N102")["status"], "off_route")
        self.assert_way(self.route(pose(12.4, 3.4, floor=1), "N102"), "N101 N102", 0.4)
        self.assertEqual({node["nodePosition"]["mapId"] for node in self.order()["nodes"]}, {"Map_Z-Level_2"})

    def test_06_a_vehicle_backs_into_a_station_and_picks_only_if_asked(self) -> None:
        self.example("06")
        route = self.route("N1", job("S01", "pick"))
        self.assert_way(route, "N1 N2", 11)
        self.assertEqual((legs(route, "orientation"), self.last_actions()), ([BACKWARDS], [("pick", LOAD)]))
        self.assert_way(self.route("N1", "S01"), "N1 N2")
        self.assertEqual(self.last_actions(), [])
        self.assert_not_offered("N1", job("S01", "drop"))

    def test_07_a_station_is_reached_at_its_nearer_open_node(self) -> None:
        self.example("07")
        self.assert_way(self.route("N3", job("S01", "pick")), "N3 N21 N2", 9.2 + math.hypot(0.2, 3.2))
        self.assertEqual(self.last_actions(), [("pick", {})])
        (route,) = self.block(edge="N21-N2")
        self.assert_way(route, "N3 N11 N1", 3.4 + 9.2)
        self.assertEqual((legs(route, "orientation"), self.last_actions()), ([FORWARDS, BACKWARDS], [("pick", LOAD)]))
        self.assert_way(self.route("N1", "N11"), "N1 N3 N11")

    def test_08_each_type_has_its_own_side_of_a_handover(self) -> None:
        self.example("08")
        self.assert_problem(self.ask("N1", "S01"), 422, "missing_key", TWO)
        self.assert_way(self.route("N1", job("S01", "drop"), type=ONE), "N1 N2", 2)
        self.assertEqual(self.last_actions(), [("drop", LOAD)])
        self.assert_way(self.route("N4", job("S01", "pick"), type=TWO), "N4 N3", math.hypot(5.2, 3.4))
        self.assertEqual(self.last_actions(), [("pick", LOAD)])
        self.assert_not_offered("N1", job("S01", "pick"), type=ONE)
        self.assert_not_offered("N4", job("S01", "drop"), type=TWO)
        self.assert_no_path(self.route("N1", "N3", type=ONE), "goal_blocked")
        self.assert_no_path(self.route("N1", "N2", type=TWO), "start_blocked")
        self.assert_way(self.route(pose(9.45, 0), "N1", type=ONE), "N2 N1")

    def test_09_a_load_is_dropped_and_picked_again_after_a_turn(self) -> None:
        self.example("09")
        self.assert_way(self.route("N1", job("S01", "drop")), "N1 N11", 2)
        self.assertEqual(self.last_actions(), [("drop", {})])
        self.assertEqual(self.report(pose(9.2, 0, yaw=BACKWARDS))["status"], "arrived")
        self.assert_way(self.report("N11", goal=job("S01", "pick")), "N11 N21", 0)
        self.assertEqual(self.last_actions(), [("pick", LOAD)])
        self.assertAlmostEqual(self.order()["nodes"][-1]["nodePosition"]["theta"], -LEFT, places=5)
        self.assert_way(self.report("N21", goal="N2"), "N21 N2", 5)
        self.assert_no_path(self.route("N21", job("S01", "drop")))

    def test_09_a_vehicle_that_has_yet_to_turn_has_not_arrived(self) -> None:
        self.example("09")
        self.route("N1", job("S01", "pick"))
        self.assert_way(self.report(pose(9.2, 0, yaw=BACKWARDS, last_node="N11")), "N11 N21")
        self.assertEqual(self.report(pose(9.2, 0, yaw=-LEFT, last_node="N21"))["status"], "arrived")

    def test_10_a_stations_actions_depend_on_the_side_and_the_type(self) -> None:
        self.example("10")
        for start, kind, action, path in (
            ("N1", ONE, "pick", "N1 NSL"),
            ("N1", ONE, "drop", "N1 NSL"),
            ("N2", ONE, "pick", "N2 NSB"),
            ("N3", TWO, "drop", "N3 NSR"),
            ("N3", THREE, "pick", "N3 NSR"),
            ("N3", THREE, "drop", "N3 NSR"),
        ):
            self.assert_way(self.route(start, job("NS", action), type=kind), path)
            self.assertEqual(self.last_actions(), [(action, {})])
        self.assert_no_path(self.route("N2", job("NS", "drop"), type=ONE))
        self.assert_not_offered("N3", job("NS", "pick"), type=TWO)

    def test_11_the_load_decides_how_far_a_vehicle_may_go(self) -> None:
        self.example("11")
        for vehicle, reached in (
            ({"loaded": False}, "N0 N1 N2 N3"),
            ({"loaded": True, "load_set": "Load_Type_EUR"}, "N1 N2 N3 N4"),
            ({"loaded": True, "load_set": "Cage"}, "N1 N2"),
        ):
            nodes = [f"N{number}" for number in range(5)]
            self.assertEqual([n for n in nodes if self.route("N2", n, **vehicle)["path"]], reached.split(), vehicle)
            self.assertEqual([n for n in nodes if self.route(n, "N2", **vehicle)["path"]], reached.split(), vehicle)
        self.assert_problem(self.ask("N1", "N2"), 422, "missing_key", "loaded")
        self.assert_problem(self.ask("N1", "N2", loaded=True), 422, "missing_key", "Load_Type_EUR")
        self.assert_no_path(self.route("N1", "N4", loaded=False))
        self.assert_way(self.report("N3", vehicle={"loaded": True, "load_set": "Load_Type_EUR"}), "N3 N4", 10)
        self.assertEqual(self.report(pose(30, 0), vehicle={"loaded": False})["status"], "no_path")

    def test_12_the_load_picks_one_of_parallel_edges_and_its_speed(self) -> None:
        self.example("12")
        for load, speed in (("Stable_Load", 0.8), ("Unstable_Load", 0.3)):
            for start, length in (("N1", 5), (pose(3, 0), 3)):
                route = self.route(start, "N0", loaded=True, load_set=f"{load}_Unit", speed=2)
                self.assertEqual((legs(route, "edge"), legs(route, "max_speed")), ([f"N1-N0_{load}"], [speed]))
                self.assertAlmostEqual(route["eta_s"], length / speed, places=4)
                self.assertEqual(self.order()["edges"][0]["maxSpeed"], speed)
            self.assert_no_path(self.route("N0", "N1", loaded=True, load_set=f"{load}_Unit"))
        route = self.report(pose(3, 0), goal="N0", vehicle={"load_set": "Stable_Load_Unit"})
        self.assertEqual(legs(route, "max_speed"), [0.8])
        route = self.report(pose(2, 0), vehicle={"load_set": "Unstable_Load_Unit"})
        self.assertEqual(legs(route, "max_speed"), [0.3])
        self.assertEqual(legs(self.route("N0", "N1", loaded=False), "edge"), ["N0-N1_Unloaded"])
        self.assert_no_path(self.route("N1", "N0", loaded=False))

    def test_13_only_an_empty_vehicle_charges_and_it_leaves_in_reverse(self) -> None:
        self.example("13")
        charge = job("N_CHARGER", "startCharging")
        self.assert_no_path(self.route("N1", charge, loaded=True))
        self.assert_way(self.route("N1", charge, loaded=False), "N1 N_CHARGER", 5)
        self.assertEqual(self.last_actions(), [("startCharging", {})])
        self.assertEqual(self.report("N_CHARGER", goal=job("N_CHARGER", "stopCharging"))["status"], "arrived")
        self.assertEqual(self.last_actions(), [("stopCharging", {})])
        self.assertEqual(legs(self.report("N_CHARGER", goal="N1"), "orientation"), [BACKWARDS])
        self.assert_no_path(self.route(pose(0, 0, yaw=0), "N1", loaded=False))

    def test_14_an_edge_leads_to_another_level(self) -> None:
        self.example("14")
        route = self.route("N1", "N101")
        self.assert_way(route, "N1 N2 N102 N101", 11 + math.hypot(1.4, 3.4) + 0.4)
        self.assertEqual([point["floor"] for point in route["points"]], [0, 0, 1, 1])
        levels = [node["nodePosition"]["mapId"] for node in self.order()["nodes"]]
        self.assertEqual(levels, 2 * ["Map_Z-Level_1"] + 2 * ["Map_Z-Level_2"])
        self.assert_way(self.report(pose(11.7, 1.7)), "N102 N101")
        self.assert_way(self.route("N101", "N2"), "N101 N102 N2")
        self.assert_no_path(self.route("N101", "N1"))

    def test_15_the_shelves_of_a_rack_share_a_node(self) -> None:
        self.example("15")
        for shelf, height in (("S01_Level_A", 0), ("S01_Level_B", 2.5), ("S01_Level_2", 5)):
            for action in ("pick", "drop"):
                route = self.route("N2", job(shelf, action, height=height))
                self.assert_way(route, "N2 N1", 2)
                self.assertEqual((route["station"], self.last_actions()), (shelf, [(action, {"height": height})]))

    def test_16_the_shelves_of_a_rack_are_nodes_at_one_spot(self) -> None:
        self.example("16")
        for shelf, action in (("A", "pick"), ("B", "drop"), ("C", "pick"), ("C", "drop")):
            self.assert_way(self.route("N2", job(f"S01_Level_{shelf}", action)), f"N2 N{shelf}", 2)
            self.assert_way(self.report(pose(8, 0)), f"N{shelf}", 0.8)
            self.assertEqual(self.report(pose(7.2, 0))["path"], [f"N{shelf}"])
            self.assertEqual(self.last_actions(), [(action, {})])
        self.assert_not_offered("N2", job("S01_Level_A", "drop"))
        self.assert_not_offered("N2", job("S01_Level_B", "pick"))
        self.assert_way(self.route(pose(7.2, 0, last_node="NC"), "S01_Level_A"), "NC N2 NA", 4)
        # The edge that is called NB-N2 starts at NA.
        self.assert_no_path(self.route("NB", "N2"))

    def test_17_a_trajectory_that_misses_its_nodes_reaches_no_vehicle(self) -> None:
        warnings = self.example("17")["warnings"]
        self.assertEqual(len([warning for warning in warnings if "trajectory" in warning]), 2)
        route = self.route("N1", "N2")
        self.assert_way(route, "N1 N2", 10)
        self.assertEqual((legs(route, "orientation"), legs(route, "trajectory")), ([-LEFT], [None]))
        self.assertNotIn("trajectory", self.order()["edges"][0])

    def test_18_a_required_action_is_always_sent_and_an_optional_one_is_not(self) -> None:
        self.example("18")
        self.assertEqual((legs(self.route("N1", "N2"), "actions"), self.last_actions()), ([None], []))
        for start in ("N2", pose(5, 0, yaw=0)):
            route = self.route(start, "N1")
            self.assertEqual(legs(route, "actions"), [[{"action": "LOWER_FORK_AND_BEEP", "blocking": "SOFT"}]])
            (action,) = self.order()["edges"][0]["actions"]
            self.assertEqual((action["actionType"], action["blockingType"]), ("LOWER_FORK_AND_BEEP", "SOFT"))

    def test_19_two_types_face_differently_on_one_edge(self) -> None:
        self.assertEqual(self.example("19")["edges"], 1)
        for kind, own, other in ((ONE, FORWARDS, LEFT), (TWO, LEFT, FORWARDS)):
            for start in ("N1", pose(0, 0, yaw=own), pose(5, 0, yaw=own)):
                self.assertEqual(legs(self.route(start, "N2", type=kind), "orientation"), [own])
                self.assertEqual(self.order()["edges"][0]["orientation"], own)
            self.assert_no_path(self.route(pose(0, 0, yaw=other), "N2", type=kind))
            self.assert_no_path(self.route(pose(5, 0, yaw=other), "N2", type=kind))
