"""Gates, and the doors, lifts, peripherals and groups that layouts bring."""

from driving import Json
from traffic_site import CORRIDOR, SMALL, TrafficTest, cells, graph, lane

FLOORS = {"floors": [{"rows": ["....", "...."]}] * 2, "lifts": [{"places": [[3, 0, 0], [3, 0, 1]], "cost": 2}]}


def rmf_level(car_x: float, door: Json) -> Json:
    """A room, a hall and the lift's car in a row, and a corner off the hall."""
    names = [{"name": ""}, {"name": ""}, {"name": "", "lift": "hoist"}, {"name": ""}]
    vertices = [[x, y, options] for (x, y), options in zip([(0, 0), (4, 0), (car_x, 0), (4, 4)], names)]
    lanes = [[0, 1, door], [1, 0, door], *([a, b, {}] for a, b in ((1, 2), (2, 1), (1, 3), (3, 1)))]
    return {"vertices": vertices, "lanes": lanes}


HOTEL = {"building_name": "inn", "levels": {"L1": rmf_level(8, {"door_name": "front"}), "L2": rmf_level(8.02, {})}}


def plant(extra: str, operation: str = "") -> bytes:
    """An openTCS model of two separate tracks, A to B to C and D to E to F."""
    points = [
        f'<point name="{name}" positionX="{i % 3 * 4000}" positionY="{i // 3 * 9000}"/>'
        for i, name in enumerate("ABCDEF")
    ]
    paths = [
        f'<path name="{a}{b}" sourcePoint="{a}" destinationPoint="{b}" length="4000" maxVelocity="1000" '
        f'maxReverseVelocity="0">{operation if a == "B" else ""}</path>'
        for a, b in ("AB", "BC", "DE", "EF")
    ]
    return f'<model version="7.0.0" name="plant">{"".join(points + paths)}{extra}</model>'.encode()


class GateTest(TrafficTest):
    def setUp(self) -> None:
        super().setUp()
        self.upload(CORRIDOR)
        self.set_gate("door", rect=[4, 0, 5, 0])

    def test_it_is_planned_through_but_released_only_to_whom_it_is_open_for(self) -> None:
        self.assert_route(self.open("a", [0, 0], [9, 0]), status="ok", path=cells(0, 9), gates=["door"])
        self.assert_route(self.drive()["a"], status="ok", released=[[3, 0]], waiting_at="door", waiting_for=[])
        self.set_gate("door", "b")
        self.assertEqual(self.route("a")["released"], [[3, 0]])
        self.assert_route(self.set_gate("door", "b", "a")["a"], released=cells(3, 6), waiting_at=None)
        self.assert_route(self.ok("GET", "/zones/door"), gate=True, open_for=["b", "a"], rect=[4, 0, 5, 0])
        self.assert_route(self.report("a", [6, 0]), gates=[])

    def test_a_star_opens_it_for_everyone_and_deleting_it_too(self) -> None:
        self.open("a", [3, 0], [9, 0])
        self.assertEqual(self.set_gate("door", "*")["a"]["released"], cells(3, 6))
        self.set_gate("other", cell=[7, 0])
        self.assertEqual(self.drive()["a"]["position"], [6, 0])
        self.ok("DELETE", "/zones/other")
        self.assert_all_arrive()

    def test_a_release_never_ends_inside(self) -> None:
        self.set_traffic(release_ahead=1)
        self.set_gate("door", "*")
        self.open("ahead", [6, 0], [9, 0], hold=True)
        self.open("a", [0, 0], [8, 0])
        self.assertLess(self.drive()["a"]["position"], [4, 0])
        self.report("ahead", [6, 0], hold=False)
        self.assert_all_arrive(lambda routes: self.assertNotIn(routes["a"]["released"][-1], cells(4, 5)))

    def test_two_in_a_row_are_passed_together(self) -> None:
        self.set_gate("inner", cell=[6, 0])
        self.assert_route(self.open("a", [3, 0], [9, 0]), gates=["door", "inner"], waiting_at="door")
        self.set_gate("door", "a")
        self.assert_route(self.route("a"), released=[[3, 0]], waiting_at="inner")
        self.assertEqual(self.set_gate("inner", "a")["a"]["released"], cells(3, 7))

    def test_shutting_it_stops_who_is_released_through(self) -> None:
        self.set_gate("door", "a")
        self.assertEqual(self.open("a", [2, 0], [9, 0])["released"], cells(2, 6))
        self.assert_route(self.set_gate("door")["a"], status="stop", released=cells(2, 3))
        self.assert_route(self.report("a", [3, 0], stopped=True), status="ok", released=[[3, 0]], waiting_at="door")

    def test_a_goal_inside_is_blocked(self) -> None:
        self.assert_route(self.open("a", [0, 0], [5, 0]), status="no_path", reason="goal_blocked")

    def test_a_body_keeps_out_of_it(self) -> None:
        self.upload({"rows": ["." * 12] * 3})
        self.set_gate("door", rect=[6, 0, 6, 2])
        self.open("a", [1, 1], [10, 1], vehicle={"radius": 1.2, "margin": 0})
        self.assert_route(self.drive()["a"], position=[4, 1], waiting_at="door")

    def test_wrong_ones_are_refused(self) -> None:
        self.refused(422, "PUT", "/zones/new", {"gate": True, "open_for": ["a"]})
        self.refused(422, "PUT", "/zones/door", {"gate": True, "open_for": "a"})
        self.refused(422, "PUT", "/zones/plain", {"cell": [1, 0], "cost": 2, "open_for": ["a"]})


class LayoutTest(TrafficTest):
    def shut_gates(self) -> list[str]:
        zones = self.ok("GET", "/zones")["zones"]
        return sorted(zone["zone"] for zone in zones if zone.get("gate") and not zone.get("open_for"))

    def pass_gate(self, name: str) -> str:
        """Drives up to the next gate, and opens it. Returns where the vehicle waited."""
        route = self.drive()[name]
        self.assertIn(route["waiting_at"], self.shut_gates(), route)
        self.set_gate(route["waiting_at"], name)
        return route["position"]

    def test_rmf_doors_and_lifts_are_gates(self) -> None:
        self.upload(HOTEL)
        self.assertEqual(self.open("a", "L1:0", "L2:0", vehicle=SMALL)["gates"], self.shut_gates())
        self.assertEqual([self.pass_gate("a"), self.pass_gate("a")], ["L1:0", "L1:1"])
        self.assert_all_arrive()

    def test_a_release_may_end_in_a_lifts_car_which_holds_one_vehicle(self) -> None:
        self.upload(HOTEL)
        self.set_gate(self.open("a", "L1:1", "L1:2", vehicle=SMALL)["waiting_at"], "*")
        self.assertEqual(self.route("a")["released"], ["L1:1", "L1:2"])
        self.assert_route(self.open("b", "L2:1", "L2:2", vehicle=SMALL), released=["L2:1"], waiting_for=["a"])

    def test_a_lift_between_floors_is_a_gate(self) -> None:
        self.upload(FLOORS)
        self.open("a", [0, 0, 0], [0, 0, 1])
        self.assertIn(self.pass_gate("a"), ([2, 0, 0], [3, 1, 0]))
        self.assert_all_arrive()

    def test_two_pass_each_other_at_a_lift(self) -> None:
        for layout, low, high, vehicle in (FLOORS, [0, 0, 0], [0, 0, 1], {}), (HOTEL, "L1:0", "L2:0", SMALL):
            self.upload(layout)
            for gate in self.shut_gates():
                self.set_gate(gate, "*")
            self.open("up", low, high, vehicle=vehicle)
            self.open("down", high, low, vehicle=vehicle)
            self.assert_all_arrive()

    def test_only_a_peripheral_that_must_complete_is_a_gate(self) -> None:
        location = '<locationType name="T"/><location name="Fire door" positionX="0" positionY="0" type="T"/>'
        operation = (
            '<peripheralOperation completionRequired="{}" executionTrigger="AFTER_ALLOCATION" '
            'locationName="Fire door" name="Open"/>'
        )
        self.upload(plant(location, operation.format("true")))
        self.open("a", "A", "C", vehicle=SMALL)
        self.assertEqual(self.pass_gate("a"), "B")
        self.assert_all_arrive()
        self.upload(plant(location, operation.format("false")))
        self.assert_route(self.open("a", "A", "C", vehicle=SMALL), released=["A", "B", "C"], gates=[])

    def test_a_group_admits_one_vehicle(self) -> None:
        nodes = {name: (i % 3 * 4, i // 3 * 9) for i, name in enumerate("ABCDEF")}
        by_edges = graph(nodes, lane("A", "B", mutex=["m"]), lane("D", "E", mutex=["m"]), "B C", "E F")
        block = '<block name="m" type="SINGLE_VEHICLE_ONLY"><member name="B"/><member name="E"/></block>'
        vertices = [
            [x, y, {"name": name, **({"mutex": "m"} if name in "BE" else {})}] for name, (x, y) in nodes.items()
        ]
        rmf = {
            "building_name": "inn",
            "levels": {"L1": {"vertices": vertices, "lanes": [[i, i + 1, {}] for i in (0, 1, 3, 4)]}},
        }
        for layout in by_edges, plant(block), rmf:
            self.upload(layout)
            self.assertEqual(self.open("a", "A", "C", vehicle=SMALL)["released"], ["A", "B", "C"])
            self.assert_route(self.open("b", "D", "F", vehicle=SMALL), released=["D"], waiting_for=["a"])
            self.assertEqual(self.report_all(a="C")["b"]["released"], ["D", "E", "F"])

    def test_a_layouts_gate_keeps_its_state_in_an_export_and_a_restart(self) -> None:
        self.upload(HOTEL)
        door, lift = self.open("a", "L1:0", "L2:0", vehicle=SMALL)["gates"]
        self.set_gate(door, "a")
        self.restart()
        self.assertEqual(self.shut_gates(), [lift])
        self.upload(self.ok("GET", "/export"))
        self.assertEqual(self.shut_gates(), [lift])
