// Spatial indexes. They hold numbers only, and know nothing of entities.
export { PointGrid } from './point-grid';
