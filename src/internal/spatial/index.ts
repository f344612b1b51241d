// Spatial indexes. They hold numbers only, and know nothing of entities.
export { BoxTree, type TreeRay } from './box-tree';
export { PointGrid } from './point-grid';
