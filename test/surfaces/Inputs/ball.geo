// The unit sphere in eight patches, of which every other is reversed. The first QUADS are of quads.
DefineConstant[ QUADS = 0 ];
Point(1) = {0, 0, 0};
Point(2) = {1, 0, 0}; Point(3) = {0, 1, 0}; Point(4) = {-1, 0, 0}; Point(5) = {0, -1, 0};
Point(6) = {0, 0, 1}; Point(7) = {0, 0, -1};
For i In {0:3}
  Circle(1 + i) = {2 + i, 1, 2 + (i + 1) % 4};
  Circle(5 + i) = {2 + i, 1, 6};
  Circle(9 + i) = {2 + i, 1, 7};
EndFor
For i In {0:7}
  first = 5 + 4 * Floor(i / 4);
  Curve Loop(1 + i) = {1 + i % 4, first + (i + 1) % 4, -(first + i % 4)};
  Surface(1 + i) = {1 + i} In Sphere {1};
  If (i < QUADS) Recombine Surface{1 + i}; EndIf
EndFor
Transfinite Curve{:} = 7;
ReverseMesh Surface{1, 3, 6};
Mesh.MeshSizeMax = 0.3;
