// The unit square: quads where x < 1/2, and triangles beyond.
//
//   N         cells along y
//   PERIODIC  1 joins opposite sides; 0 leaves them as the groups x_low, x_high, y_low and y_high
//   CURVED    1 moves y_low to y = -0.3 x (1 - x), which adds 0.05 to the area; a periodic y_high follows it
DefineConstant[N = 4, PERIODIC = 0, CURVED = 0];

For y In {0:1}
  bulge = 0.3 * CURVED * (PERIODIC || !y);
  p = 10 * y;
  Point(p + 1) = {0, y, 0, 1 / N};
  Point(p + 2) = {0.25, y - bulge / 4, 0};
  Point(p + 3) = {0.5, y - bulge / 4, 0, 1 / N};
  Point(p + 4) = {0.75, y - bulge / 4, 0};
  Point(p + 5) = {1, y, 0, 1 / N};
  Bezier(p + 1) = {p + 1 : p + 3};
  Bezier(p + 2) = {p + 3 : p + 5};
EndFor
Line(21) = {1, 11};
Line(22) = {3, 13};
Line(23) = {5, 15};
Transfinite Curve{21 : 23} = N + 1;
Transfinite Curve{1, 2, 11, 12} = Ceil(N / 2) + 1;

Curve Loop(1) = {1, 22, -11, -21};
Curve Loop(2) = {22, 12, -23, -2}; // clockwise, so that the triangles are left-handed
Plane Surface(1) = {1};
Plane Surface(2) = {2};
Transfinite Surface{1};
Recombine Surface{1};

If (PERIODIC)
  Periodic Curve{23} = {21} Translate{1, 0, 0};
  Periodic Curve{11, 12} = {1, 2} Translate{0, 1, 0};
EndIf

Physical Curve("x_low") = {21};
Physical Curve("x_high") = {23};
Physical Curve("y_low") = {1, 2};
Physical Curve("y_high") = {11, 12};
Physical Surface("fluid") = {1, 2};
