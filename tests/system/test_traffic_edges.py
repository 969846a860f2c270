"""Traffic where a vehicle is not quite where a release has it, or changes its mind."""

from driving import pose
from traffic_site import TrafficTest, by_session, graph

ROW = {"rows": ["........"], "resolution": 1}
OPEN_FLOOR = {"rows": ["." * 8] * 8}
LINE = {name: (5.0 * i, 0.0) for i, name in enumerate("abcde")}
CART = {"radius": 0.3}


class YieldTest(TrafficTest):
    def test_a_vehicle_that_may_no_longer_yield_leaves_its_plan(self) -> None:
        self.upload({"rows": [".........", "#.#######"]}, release_ahead=1)
        self.open("parked", [8, 0], may_yield=True)
        self.open("going", [7, 0], [8, 0])
        self.report("going", [6, 0])
        self.assertEqual(self.route("parked")["released"], [[8, 0], [7, 0]])
        self.report("parked", [7, 0], may_yield=False)
        self.assert_route(self.drive()["parked"], released=[[7, 0]])

    def test_an_arrived_vehicle_stays_when_its_goal_closes(self) -> None:
        self.upload({"rows": ["......"]})
        self.open("there", [2, 0], [2, 0])
        self.set_gate("door", "*", cell=[2, 0])
        self.open("going", [0, 0], [3, 0])
        routes = self.drive()
        self.assert_route(routes["there"], status="no_path", released=[[2, 0]])
        self.assert_route(routes["going"], status="stuck", waiting_for=["there"])


class PositionTest(TrafficTest):
    def test_a_session_in_cells_cannot_be_between_them(self) -> None:
        self.upload(ROW)
        self.open("v", [2, 0], [6, 0])
        self.refused(422, "POST", "/sessions/v/position", {"position": pose(3.02, 0.5), "seq": 1})
        self.assert_route(self.report("v", pose(3.5, 0.5)), status="ok", step=1)

    def test_a_put_does_not_free_what_a_vehicle_is_still_driving(self) -> None:
        self.upload(OPEN_FLOOR)
        self.open("v", [2, 4], [5, 4])
        self.open("v", [5, 4], [5, 4])
        self.open("w", [4, 5], [4, 4])
        self.assert_route(self.report("v", [3, 4]), status="stop")
        self.assert_route(self.route("w"), released=[[4, 5]])

    def test_a_pose_beside_a_node_leaves_by_way_of_it(self) -> None:
        self.upload(graph(LINE, "a b c d e"))
        route = self.open("v", pose(20.9, 0), "a", vehicle=CART)
        self.assertEqual(route["released"][1:], route["path"][:4])
        self.assert_route(self.report("v", pose(20.5, 0)), status="ok", step=0)
        self.assert_route(self.report("v", "e"), status="ok", released=["e", "d", "c", "b"])

    def test_a_pose_beside_its_goal_has_not_arrived(self) -> None:
        self.upload(graph(LINE, "d e"))
        self.assert_route(self.open("v", pose(20.6, 0), "e", vehicle=CART), status="off_route")
        self.assert_route(self.report("v", pose(20.1, 0)), status="arrived")

    def test_a_pose_passes_an_edge_with_no_length(self) -> None:
        self.upload(graph({"a": (0, 0), "b": (5, 0), "c": (5, 0)}, "a b c"))
        self.open("v", "a", "c", vehicle=CART)
        self.assert_route(self.report("v", {**pose(5, 0), "last_node": "b"}), status="ok", released=["b", "c"])
        self.assert_route(self.report("v", pose(5, 0)), status="arrived")

    def test_a_vehicle_that_arrived_short_can_turn_back(self) -> None:
        self.upload(ROW)
        self.open("v", pose(0.5, 0.5), pose(2.6, 0.5))
        self.assert_route(self.report("v", pose(2.53, 0.5)), status="arrived")
        self.assertEqual(self.report("v", pose(2.53, 0.5), goal=pose(0.5, 0.5))["released"][-1], pose(0.5, 0.5))

    def test_the_goal_is_released_to_a_vehicle_that_is_near_enough(self) -> None:
        self.upload(ROW, release_ahead=1)
        self.open("v", pose(1.5, 0.5), pose(2.7, 0.5))
        self.assert_route(self.report("v", pose(2.5, 0.5)), status="arrived", released=[pose(2.5, 0.5), pose(2.7, 0.5)])


class GroupTest(TrafficTest):
    def test_an_intruder_waits_in_a_group_until_the_other_has_stopped(self) -> None:
        layout = graph(LINE, "a b c d e")
        for node in layout["nodes"][1:4]:
            node["mutex"] = ["bridge"]
        self.upload(layout, release_ahead=1)
        self.open("first", "a", "b", vehicle=CART)
        self.assert_route(self.open("intruder", "c", "e", vehicle=CART), released=["c"], waiting_for=["first"])
        self.report("first", "a", stopped=True)
        self.assert_route(self.route("intruder"), released=["c", "d"])


class NewsTest(TrafficTest):
    def test_waiting_at_the_next_gate_is_news(self) -> None:
        self.upload(ROW)
        self.set_gate("first", cell=[2, 0])
        self.set_gate("second", cell=[3, 0])
        self.assert_route(self.open("v", [1, 0], [7, 0]), waiting_at="first")
        self.assert_route(self.set_gate("first", "v")["v"], waiting_at="second")

    def test_a_dearer_first_step_is_news(self) -> None:
        self.upload(graph(LINE, "a b c d e"))
        self.open("v", "a", "e", vehicle=CART)
        self.assert_route(by_session(self.ok("PUT", "/zones/mud", {"edge": ["a", "b"], "cost": 5}))["v"], cost=40)
