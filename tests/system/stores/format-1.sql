PRAGMA application_id = 1179406420;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE clock (microseconds INTEGER NOT NULL, is_backup INTEGER NOT NULL);
INSERT INTO "clock" VALUES(1799354945968137,0);
CREATE TABLE maps (id TEXT PRIMARY KEY, version INTEGER NOT NULL, grid INTEGER NOT NULL, checksum INTEGER NOT NULL) WITHOUT ROWID;
INSERT INTO "maps" VALUES('floor-traffic',3,2,1187799162);
INSERT INTO "maps" VALUES('furnished',8,4,3027068802);
INSERT INTO "maps" VALUES('lane-traffic',2,3,4231951200);
INSERT INTO "maps" VALUES('lanes',9,1,4141060);
CREATE TABLE parts (grid INTEGER, kind TEXT, name TEXT, json TEXT NOT NULL, checksum INTEGER NOT NULL, PRIMARY KEY (grid, kind, name));
INSERT INTO "parts" VALUES(1,'frame','','{"nodes":[
{"id":"a","x":0.30000000000000004,"y":0,"level":"ground"},
{"id":"Süd \"2\"","x":4,"y":0,"level":"ground","actions":[{"action":"pick","parameters":{"height":0.5}}]},
{"id":"c","x":8,"y":4,"level":"ground","lift":"up"},
{"id":"7","x":8,"y":4,"level":"first","lift":"up"}
],"edges":[
{"from":"a","to":"Süd \"2\"","max_speed":1.5},
{"id":"bend","from":"Süd \"2\"","to":"c","trajectory":{"degree":2,"knotVector":[0,0,0,1,1,1],"controlPoints":[{"x":4,"y":0},{"x":8,"y":0,"weight":0.7},{"x":8,"y":4}]}},
{"from":"c","to":"7","fixed_cost":10},
{"from":"7","to":"c","fixed_cost":10},
{"from":"c","to":"a","types":["tug"],"loaded":false}
]}',449609731);
INSERT INTO "parts" VALUES(1,'station','Rampe é/1','{"station":"Rampe é/1","places":["Süd \"2\"","7"]}',276876749);
INSERT INTO "parts" VALUES(1,'zone','one','{"zone":"one","edge":"bend","blocked":false,"max_speed":0.3,"types":["Typ ü"]}',1323273424);
INSERT INTO "parts" VALUES(1,'zone','two','{"zone":"two","lane":["c","7"],"blocked":false,"max_speed":0.3,"types":["Typ ü"]}',4194271484);
INSERT INTO "parts" VALUES(1,'zone','three','{"zone":"three","rect":[{"x":7,"y":3,"floor":1},{"x":9,"y":5,"floor":1}],"blocked":false,"max_speed":0.3,"types":["Typ ü"]}',3831050423);
INSERT INTO "parts" VALUES(1,'area','7772b074bb1255c3','{"area":"7772b074bb1255c3","cell":{"x":0,"y":9},"blocked":true}',3696845862);
INSERT INTO "parts" VALUES(1,'source','lidar','{"source":"lidar","ttls_s":[null],"cells":"BHC"}',314575472);
INSERT INTO "parts" VALUES(1,'area','4af9c40269e08ff7','{"area":"4af9c40269e08ff7","cell":{"x":1,"y":9},"blocked":true,"source":"lidar"}',4054806015);
INSERT INTO "parts" VALUES(1,'source','','{"source":null,"ttls_s":[4799354945.983],"cells":"BHC"}',3039455603);
INSERT INTO "parts" VALUES(1,'area','a955442b207fb686','{"area":"a955442b207fb686","cell":{"x":2,"y":9},"blocked":true,"ttl_s":4799354945.983}',3612141777);
INSERT INTO "parts" VALUES(1,'area','01db856ae340a03d','{"area":"01db856ae340a03d","rect":[{"x":7,"y":3,"floor":1},{"x":9,"y":5,"floor":1}],"blocked":false,"cost":3}',2202648418);
INSERT INTO "parts" VALUES(1,'area','4fcf7a0c7777d266','{"area":"4fcf7a0c7777d266","rect":[{"x":7,"y":3,"floor":1},{"x":9,"y":5,"floor":1}],"blocked":true,"wall":true}',1331620685);
INSERT INTO "parts" VALUES(2,'frame','','{"width":30,"height":12,"resolution":0.25,"origin":[0,0,0]}',595987834);
INSERT INTO "parts" VALUES(2,'traffic','','{"enabled":true,"hold":false,"release_ahead":4,"stall_after_s":9000,"pitch":1}',185266265);
INSERT INTO "parts" VALUES(2,'zone','door','{"zone":"door","rect":[20,0,20,11],"blocked":false,"gate":true,"open_for":["cut"]}',2893584692);
INSERT INTO "parts" VALUES(3,'frame','','{"nodes":[
{"id":"a","x":0.30000000000000004,"y":0,"level":"ground"},
{"id":"Süd \"2\"","x":4,"y":0,"level":"ground","actions":[{"action":"pick","parameters":{"height":0.5}}]},
{"id":"c","x":8,"y":4,"level":"ground","lift":"up"},
{"id":"7","x":8,"y":4,"level":"first","lift":"up"}
],"edges":[
{"from":"a","to":"Süd \"2\"","max_speed":1.5},
{"id":"bend","from":"Süd \"2\"","to":"c","trajectory":{"degree":2,"knotVector":[0,0,0,1,1,1],"controlPoints":[{"x":4,"y":0},{"x":8,"y":0,"weight":0.7},{"x":8,"y":4}]}},
{"from":"c","to":"7","fixed_cost":10},
{"from":"7","to":"c","fixed_cost":10},
{"from":"c","to":"a","types":["tug"],"loaded":false}
]}',449609731);
INSERT INTO "parts" VALUES(3,'traffic','','{"enabled":true,"hold":false,"release_ahead":4,"stall_after_s":9000,"pitch":null}',15963236);
INSERT INTO "parts" VALUES(3,'zone','lift:up','{"zone":"lift:up","cells":["c","7"],"blocked":false,"gate":true,"open_for":["*"]}',458258194);
INSERT INTO "parts" VALUES(4,'frame','','{"floors":[{"width":40,"height":40,"resolution":0.1,"origin":[-1,-1,0]},{"width":35,"height":12,"resolution":0.1,"origin":[2,1,0.25]}],"lifts":[
{"cost":2.5,"places":[[5,5,0],[5,5,1]]}]}',3177996871);
INSERT INTO "parts" VALUES(4,'station','dock','{"station":"dock","places":[[30,6,1],{"x":3.51,"y":2.03,"yaw":1,"floor":1}]}',72720307);
INSERT INTO "parts" VALUES(4,'zone','keep','{"zone":"keep","polygon":[{"x":0.1,"y":0},{"x":1,"y":0.1},{"x":0.5,"y":1}],"blocked":true,"types":["tug"],"loaded":true,"allow_exit":true}',2319674014);
INSERT INTO "parts" VALUES(4,'zone','lane','{"zone":"lane","rect":[[8,0,1],[15,11,1]],"blocked":false,"cost":1.5,"max_speed":0.4,"one_way":[1,0]}',1024253182);
INSERT INTO "parts" VALUES(4,'zone','spill','{"zone":"spill","cells":[[30,20],[31,20]],"blocked":true,"ttl_s":4799354945.997}',1024435088);
INSERT INTO "parts" VALUES(4,'source','lidar','{"source":"lidar","ttls_s":[null],"cells":"B6KDGBaDGBgeDCBeDC"}',3393287065);
INSERT INTO "parts" VALUES(4,'source','','{"source":null,"ttls_s":[4799354945.999],"cells":"B7KDFBbDFBgeDCBeDC"}',2880205930);
CREATE TABLE retired (bucket INTEGER PRIMARY KEY, version INTEGER NOT NULL);
CREATE TABLE sessions (map TEXT, id TEXT, json TEXT NOT NULL, in_metres INTEGER NOT NULL, checksum INTEGER NOT NULL, PRIMARY KEY (map, id)) WITHOUT ROWID;
INSERT INTO "sessions" VALUES('floor-traffic','cut','{"start":{"x":2,"y":0.625},"goal":{"x":6.9,"y":0.625},"seq":3,"may_yield":true,"holding":{"step":1,"first_step":0,"stop":true,"stops":[[7.5,2,0,-1,-1,-1],[10,2,0,4,-1,-1]],"wake":[[10,2,14,2,1.2000000000000002,-1,-1,-1,0,0,0],[14,2,18,2,1.2000000000000002,-1,-1,-1,0,0,0],[18,2,22,2,1.2000000000000002,-1,-1,-1,0,0,0]]},"vehicle":{"radius":0.2,"tolerance":0.1,"braking_distance":1}}',1,3179783014);
INSERT INTO "sessions" VALUES('floor-traffic','going','{"start":{"x":0.625,"y":2.6},"goal":{"x":6.9,"y":2.6},"may_yield":true,"operator_hold":true,"holding":{"step":0,"first_step":0,"stops":[[2,10,0,-1,-1,-1],[6,10,0,64,-1,-1],[10,10,0,68,-1,-1],[14,10,0,72,-1,-1],[18,10,0,76,-1,-1]],"wake":[]},"vehicle":{"radius":0.2,"tolerance":0.1,"braking_distance":1}}',1,2122228350);
INSERT INTO "sessions" VALUES('furnished','cart','{"start":[3,3,1],"goal":[20,25,0],"vehicle":{"moves":4,"unknown":"blocked"}}',0,2627413195);
INSERT INTO "sessions" VALUES('furnished','idle','{"start":[1,1],"vehicle":{"moves":8,"radius":0.15,"margin":0.01,"tolerance":0.1,"turn_cost":0.3,"unknown":4,"speed":1.5,"switch_margin":0.05,"loaded":true,"type":"idle"}}',0,1985052503);
INSERT INTO "sessions" VALUES('furnished','tug','{"start":{"x":2.123456789012,"y":1.5,"yaw":-2},"goal":{"station":"dock"},"seq":7,"vehicle":{"moves":8,"radius":0.15,"margin":0.01,"tolerance":0.1,"turn_cost":0.3,"unknown":4,"speed":1.5,"switch_margin":0.05,"loaded":true,"type":"tug"}}',1,153372333);
INSERT INTO "sessions" VALUES('lane-traffic','tug','{"start":"Süd \"2\"","goal":"7","holding":{"step":0,"first_step":0,"stops":[[4,0,0,-1,1,-1],[8,4,0,1,2,1],[8,4,1,2,3,2]],"wake":[]},"vehicle":{"radius":0.4,"loaded":false,"type":"tug"}}',1,2552033870);
CREATE TABLE tiles (grid INTEGER, layer INTEGER, y INTEGER, x INTEGER, cells BLOB NOT NULL, PRIMARY KEY (grid, layer, y, x)) WITHOUT ROWID;
INSERT INTO "tiles" VALUES(1,1,0,0,X'5000000000010500010200110406000F0200FFFFFFFFFFFFFFDB500000000000');
INSERT INTO "tiles" VALUES(1,2,0,0,X'5000000000C805000F0200FFFFFFFFFFFFFFE6500000000000');
INSERT INTO "tiles" VALUES(2,1,0,0,X'1F000100881F019C00880F0200FFFFFFFFFFFFB6500000000000');
INSERT INTO "tiles" VALUES(3,0,0,0,X'14000100148009000F0200FFFFFFFFFFFFFFDD500000000000');
INSERT INTO "tiles" VALUES(4,0,0,0,X'1F000100FFFFFFFFFFFFFF7712C884073F4000800200200F400027508000800080');
INSERT INTO "tiles" VALUES(4,0,0,1,X'1F000100FFFFFFFFFFFFFF741B8002000F90071D0A3E000F400019500000000000');
INSERT INTO "tiles" VALUES(4,0,1,0,X'5000000000C805005F00004000800200200F4000FFB10F0200FFFFFFFFFFE9500000000000');
INSERT INTO "tiles" VALUES(4,0,1,1,X'2B008002000F01001D0F4000FFAE0F0200FFFFFFFFFFEC500000000000');
INSERT INTO "tiles" VALUES(4,0,2,0,X'1F000100FF561F806901FF560F0200FFFFFFFFFF1B500000000000');
INSERT INTO "tiles" VALUES(4,1,0,0,X'1F000100FFFFA055010003000402000FBF021F0F40002D0F0200FFFFFFFFBA500000000000');
INSERT INTO "tiles" VALUES(4,1,0,1,X'1F000100FFFF6E3F04000482022A0F40002D0F0200FFFFFFFFEC500000000000');
INSERT INTO "tiles" VALUES(4,2,0,0,X'1F000100FFBB1FE1CE012C0F40006D0F0200FFFFFFFFFF5F500000000000');
INSERT INTO "tiles" VALUES(4,3,0,0,X'1F00010090116402000FA900900F0200FFFFFFFFFFFFA1500000000000');
INSERT INTO "tiles" VALUES(4,4,0,0,X'22320002000F0100FFFFFFFFFFFFFFE7500000000000');
COMMIT;
