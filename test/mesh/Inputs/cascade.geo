// The passage between two flat plates, one face long, with periodic sides before and after them.
For i In {0:3}
  Point(1 + i) = {i, 0, 0};
  Point(11 + i) = {i, 1, 0};
EndFor
For i In {1:3}
  Line(i) = {i, i + 1};
  Line(10 + i) = {10 + i, 11 + i};
EndFor
Line(21) = {1, 11};
Line(22) = {4, 14};
Curve Loop(1) = {1, 2, 3, 22, -13, -12, -11, -21};
Plane Surface(1) = {1};
Transfinite Curve{1, 3, 11, 13} = 3;
Transfinite Curve{2, 12} = 2;
Periodic Curve{11, 13} = {1, 3} Translate{0, 1, 0};

Physical Curve("plate") = {2, 12};
Physical Curve("sides") = {1, 3, 11, 13};
Physical Surface("fluid") = {1};
