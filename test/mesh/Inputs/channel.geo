// A channel of 2 by 1, in no groups. Curves 1 and 3 are its sides, 4 and 2 its ends, and 5 is a plate within it.
Point(1) = {0, 0, 0, 0.25};
Point(2) = {2, 0, 0, 0.25};
Point(3) = {2, 1, 0, 0.25};
Point(4) = {0, 1, 0, 0.25};
Line(1) = {1, 2};
Line(2) = {2, 3};
Line(3) = {4, 3};
Line(4) = {1, 4};
Curve Loop(1) = {1, 2, -3, -4};
Plane Surface(1) = {1};

Point(5) = {0.3, 0.5, 0, 0.25};
Point(6) = {1.8, 0.5, 0, 0.25};
Line(5) = {5, 6};
Curve{5} In Surface{1};
