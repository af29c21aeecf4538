// The unit cube in three slabs along x: hexes; tets, with a pyramid on each quadrilateral beside them; and prisms.
//
//   N         cells along y and z
//   PERIODIC  1 joins opposite sides; 0 leaves them as the groups x_low, x_high, y_low, y_high, z_low and z_high
//   CURVED    1 moves y_low to y = -0.3 x (1 - x), which adds 0.05 to the volume; a periodic y_high follows it
DefineConstant[N = 2, PERIODIC = 0, CURVED = 0];

// The plane x = i / 3 has the points, the lines and the surface numbered from 10 i + 1.
For i In {0:3}
  x = i / 3;
  p = 10 * i;
  For c In {1:4}
    y~{c} = c == 2 || c == 3;
    bulge~{c} = 0.3 * CURVED * (PERIODIC || !y~{c});
    Point(p + c) = {x, y~{c} - bulge~{c} * x * (1 - x), c > 2, 1 / N};
  EndFor
  For c In {1:4}
    Line(p + c) = {p + c, p + c % 4 + 1};
  EndFor
  Curve Loop(p + 1) = {p + 1 : p + 4};
  Plane Surface(p + 1) = {p + 1};
  Transfinite Curve{p + 1 : p + 4} = N + 1;
  Transfinite Surface{p + 1};
  Recombine Surface{p + 1};
EndFor

// The slab after it has the curves from 10 i + 5, and the surfaces z_low, y_high, z_high and y_low likewise.
For i In {0:2}
  x = i / 3;
  p = 10 * i;
  For c In {1:4}
    Point(p + 4 + c) = {x + 1 / 6, y~{c} - bulge~{c} * (x * (1 - x) + (1 - 2 * x) / 6), c > 2};
    Bezier(p + 4 + c) = {p + c, p + 4 + c, p + 10 + c};
  EndFor
  Transfinite Curve{p + 5 : p + 8} = Ceil(N / 2) + 1;
  For c In {1:4}
    Curve Loop(p + 4 + c) = {p + c, p + 5 + c % 4, -(p + 10 + c), -(p + 4 + c)};
    Surface(p + 4 + c) = {p + 4 + c};
  EndFor
  // Opposite sides list their corners alike, so that their diagonals agree.
  Transfinite Surface{p + 5} = {p + 1, p + 11, p + 12, p + 2};
  Transfinite Surface{p + 7} = {p + 4, p + 14, p + 13, p + 3};
  Transfinite Surface{p + 8} = {p + 1, p + 11, p + 14, p + 4};
  Transfinite Surface{p + 6} = {p + 2, p + 12, p + 13, p + 3};
  Surface Loop(i + 1) = {p + 1, p + 11, p + 5 : p + 8};
  Volume(i + 1) = {i + 1};
EndFor
Recombine Surface{5 : 8, 26, 28};
Transfinite Volume{1} = {1, 11, 12, 2, 4, 14, 13, 3};
Transfinite Volume{3} = {21, 31, 32, 22, 24, 34, 33, 23};

If (PERIODIC)
  Periodic Surface{31} = {1} Translate{1, 0, 0};
  For p In {0:20:10}
    Periodic Surface{p + 6} = {p + 8} Translate{0, 1, 0};
    Periodic Surface{p + 7} = {p + 5} Translate{0, 0, 1};
  EndFor
EndIf

Physical Surface("x_low") = {1};
Physical Surface("x_high") = {31};
Physical Surface("y_low") = {8, 18, 28};
Physical Surface("y_high") = {6, 16, 26};
Physical Surface("z_low") = {5, 15, 25};
Physical Surface("z_high") = {7, 17, 27};
Physical Volume("fluid") = {1 : 3};
