// A rectangle of triangles below and quads above, with the group names of PyFR's meshes. It is periodic along x, and
// along y too unless WALLS is set.
DefineConstant[ X = 10, LOW = -10, HIGH = 10, N = 20, WALLS = 0 ];
middle = (LOW + HIGH) / 2;
Point(1) = {-X, LOW, 0}; Point(2) = {X, LOW, 0}; Point(3) = {X, middle, 0};
Point(4) = {X, HIGH, 0}; Point(5) = {-X, HIGH, 0}; Point(6) = {-X, middle, 0};
Line(1) = {1, 2}; Line(2) = {2, 3}; Line(3) = {3, 4}; Line(4) = {4, 5}; Line(5) = {5, 6}; Line(6) = {6, 1};
Line(7) = {6, 3};
Curve Loop(1) = {1, 2, -7, 6}; Plane Surface(1) = {1};
Curve Loop(2) = {7, 3, 4, 5}; Plane Surface(2) = {2};
Transfinite Curve{1, 4, 7} = N + 1;
Transfinite Curve{2, 3, 5, 6} = N / 2 + 1;
Transfinite Surface{1, 2};
Recombine Surface{2};

Physical Surface("fluid") = {1, 2};
Physical Curve("periodic_0_l") = {5, 6};
Physical Curve("periodic_0_r") = {2, 3};
If (WALLS)
  Physical Curve("bcwalllower") = {1};
  Physical Curve("bcwallupper") = {4};
Else
  Physical Curve("periodic_1_l") = {1};
  Physical Curve("periodic_1_r") = {4};
EndIf
